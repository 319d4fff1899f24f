"""The home and voting pages, with markup in every text, in both schemes and under axe-core."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.pages.browsing import button, entry, shows, vote
from tests.support.site import ok

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script> & <b>bold</b>'


@pytest.fixture
def marked_up(stack):
    def make(**settings):
        poll = stack.poll(9, title=MARKUP, **settings)
        fields = dict.fromkeys(("title", "owner", "category"), MARKUP) | {"content": MARKUP * 4}
        ok(poll.patch("/entries/1", fields))
        ok(poll.patch("/entries/2", {"category": "Plain"}))
        return poll

    return make


def audit(page):
    assert page.locator("img[src=x], body script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    found = Axe().run(page).response["violations"]
    page.emulate_media(color_scheme="dark")
    found += page.evaluate("axe.run({ runOnly: 'color-contrast' })")["violations"]
    page.emulate_media(color_scheme="light")
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_the_home_page(phone):
    page = phone.open("/nowhere")
    shows(page, "There is no page at this address.")
    audit(page)


def test_the_voting_page(phone, marked_up):
    page = phone.open(f"/p/{marked_up().id}")
    vote(page, MARKUP)
    expect(page.get_by_role("heading", name=MARKUP, exact=True)).to_have_count(2)
    expect(page).to_have_title(MARKUP)
    audit(page)
    button(page, f"Read more: {MARKUP}").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP * 4)
    audit(page)


def test_the_voting_page_with_a_code_and_points(phone, marked_up):
    poll = marked_up(access="code", rule={"kind": "points", "max_total": 3})
    (code,) = poll.codes(1)
    page = phone.open(f"/p/{poll.id}#code=wrong")
    shows(page, "That code is not valid")
    audit(page)
    page.goto(f"/p/{poll.id}#code={code}")
    entry(page, f"Points for {MARKUP}").fill("5")
    audit(page)
