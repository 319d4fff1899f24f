"""Moderating submissions, and reviewing an open poll for stuffing."""

import re

import httpx
from playwright.sync_api import expect

from tests.pages.browsing import button, shows, soon
from tests.pages.organising import confirm, fill, question, section, staff_token, tab
from tests.pages.test_accessibility import MARKUP, audit
from tests.support.authors import Author
from tests.support.photos import picture
from tests.support.site import Poll, Site, eventually, ok


def test_a_moderator_approves_edits_rejects_and_erases(phone, stack):
    poll = stack.poll(0, submissions=True)
    author = Author(poll)
    pond = {"title": "Pond", "content": MARKUP, "photo": author.photo(picture(size=(900, 600)))}
    sent = [pond, {"title": "Benchs"}, {"title": "Casino"}, {"title": "Abuse"}]
    ids = [ok(author.submit(**one), 201)["id"] for one in sent]
    page = section(phone, poll, "submissions", staff_token(poll, "moderator"))
    shows(page, "4 submissions waiting")
    expect(page.locator("img")).to_have_js_property("naturalWidth", 900)
    audit(page)

    ok(author.amend(ids[0], content="Swapped"))
    button(page, "Approve Pond").click()
    shows(page, "Its author has changed it meanwhile.")
    shows(page, "Swapped")
    assert ok(poll.get())["entry_count"] == 0
    button(page, "Approve Pond").click()
    shows(page, "3 submissions waiting")

    button(page, "Edit Benchs").click()
    fill(page, {"Title": "Benches"})
    ok(author.amend(ids[1], owner="Ann"))
    button(question(page), "Approve").click()
    shows(page, "Its author has changed it meanwhile.")
    expect(page.get_by_label("Owner")).to_have_value("Ann")
    button(question(page), "Approve").click()
    button(page, "Reject Casino").click()
    fill(page, {"Reason": "Not in a park."})
    button(question(page), "Reject").click()
    expect(page).to_have_url(f"/admin#/polls/{poll.id}/submissions")
    confirm(page, "Erase Abuse", "Erase")
    shows(page, "0 submissions waiting")
    assert {one["id"]: (one["status"], one["reason"]) for one in author.own()} == {
        ids[0]: ("approved", None),
        ids[1]: ("approved", None),
        ids[2]: ("rejected", "Not in a park."),
    }
    fill(page, {"Show": "Rejected"})
    shows(page, "Rejected: Not in a park.")

    tab(page, "Entries")
    expect(page.locator(".lines b")).to_have_text(["Pond", "Benches"])
    expect(page.locator("img")).to_have_attribute("src", ok(poll.get("/entries/1"))["thumbnail"])
    confirm(page, "Erase Pond", "Erase")
    expect(page.locator(".lines b")).to_have_text(["Removed", "Benches"])
    expect(page.locator("img")).to_have_count(0)


def test_what_waits_can_be_approved_after_submissions_are_turned_off(laptop, stack):
    poll = stack.poll(0, submissions=True)
    ok(Author(poll).submit("Pond"), 201)
    ok(poll.patch("", {"submissions": False}))
    page = section(laptop, poll)
    tab(page, "Submissions")
    button(page, "Approve Pond").click()
    shows(page, "0 submissions waiting")
    assert ok(poll.get("/entries/1"))["title"] == "Pond"


def test_a_burst_is_seen_set_aside_and_counted_again(phone, stack):
    poll = stack.poll(["Honest", MARKUP])
    for _ in range(2):
        ok(poll.voter().choose(1), 201)
    second_network = httpx.HTTPTransport(local_address="127.0.0.2")
    stuffed = Poll(Site(stack.url, stack.token, second_network), poll.id)
    for _ in range(10):
        ok(stuffed.voter().choose(2), 201)
    eventually(lambda: poll.votes() == {1: 2, 2: 10})

    page = section(phone, poll, "networks")
    burst, honest = (page.get_by_role("listitem").nth(n) for n in (0, 1))
    expect(burst).to_contain_text("83% of all")
    expect(burst.get_by_role("img", name="Ballots over time")).to_be_visible()
    expect(burst.get_by_role("cell")).to_have_text(["10", "0"])
    expect(burst).to_contain_text(f"The lead would pass from {MARKUP} to Honest.")
    expect(honest).to_contain_text("Too few ballots to show")
    audit(page)

    button(burst, "Set aside").click()
    button(question(page), "Set aside").click()
    eventually(lambda: poll.votes() == {1: 2})
    soon(page, burst.get_by_text(f"from Honest to {MARKUP}"))
    expect(burst.get_by_role("cell")).to_have_text(["0", "10"])
    button(burst, "Count again").click()
    eventually(lambda: poll.votes() == {1: 2, 2: 10})

    button(page, "Turn the challenge on").click()
    shows(page, "The challenge is on")
    eventually(lambda: poll.admit().json().get("code") == "challenge_required")


def test_a_review_that_comes_in_pages_is_added_up(laptop, stack):
    """The API pages a review only past 200,000 ballots, so its pages are made up here."""
    poll = stack.poll()

    def answer(route):
        is_last = "cursor" in route.request.url
        series = [{"at": "2099-06-01T10:00:00Z", "ballots": 30}]
        effect = {"main": [{"id": 1, "votes": 30, "points": 30}]}
        network = {"network": "ab" * 8, "ballots": 30, "set_aside": True}
        network |= {"series": series, "effect": effect}
        page = {"networks": [network], "ballots": 40, "applying": False}
        route.fulfill(json=page | {"next": None if is_last else "more"})

    laptop.context.route("**/api/polls/*/networks*", answer)
    network = section(laptop, poll, "networks").get_by_role("listitem")
    expect(network).to_contain_text(re.compile("60 ballots.*75% of all.*with 60"))
    expect(network.get_by_role("cell")).to_have_text(["0", "60"])
