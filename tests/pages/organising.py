"""What an organiser does on their page."""

from playwright.sync_api import expect

from tests.pages.browsing import button
from tests.support.site import eventually, ok

LATER = "2099-06-01T10:00:00Z"


def section(device, poll, name="overview", token=None):
    page = device.open(f"/admin#token={token or poll.site.token}")
    expect(button(page, "Sign out")).to_be_visible()
    page.goto(f"/admin#/polls/{poll.id}/{name}")
    expect(page.get_by_role("navigation")).to_be_visible()
    return page


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def field(within, label):
    return within.get_by_label(label, exact=True)


def fill(within, values):
    for label, value in values.items():
        control = field(within, label)
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)


def question(page):
    """The topmost dialog."""
    return page.get_by_role("dialog").last


def confirm(page, name, answer=None):
    """Presses a button, agrees to what it asks, and waits for its work to end."""
    button(page, name).click()
    button(question(page), answer or name).click()
    expect(page.locator("dialog, [aria-disabled=true]")).to_have_count(0)


def complains(within, label, sentence):
    control = field(within, label)
    expect(control).to_have_attribute("aria-invalid", "true")
    about = control.page.locator(f"[id='{control.get_attribute('aria-describedby')}']")
    expect(about.get_by_role("alert")).to_contain_text(sentence)


def lose_next_answer(page, path):
    """The server acts on the next request to this path, and the page never hears of it."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(f"**{path}", lose, times=1)


def staff_token(poll, role, name="Sam"):
    return ok(poll.post("/staff", {"name": name, "role": role}), 201)["token"]


def until_final(poll):
    eventually(lambda: ok(poll.get())["state"] == "final", seconds=90)
