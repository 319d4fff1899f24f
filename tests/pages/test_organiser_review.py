"""Moderating submissions, and reviewing an open poll for stuffing."""

import io

import httpx
from PIL import Image
from playwright.sync_api import expect

from tests.pages.browsing import button, shows, soon
from tests.pages.organising import confirm, fill, question, section, staff_token, tab
from tests.pages.test_accessibility import MARKUP, audit
from tests.support.site import Poll, Site, bearer, eventually, if_match, ok


def as_voter(voter, method, poll, suffix, body=None, version=None):
    headers = bearer(voter.token) | if_match(version)
    return poll.site.public.request(method, poll.path + suffix, json=body, headers=headers)


def uploaded_photo(voter, poll):
    picture = io.BytesIO()
    Image.new("RGB", (900, 600), "teal").save(picture, "JPEG")
    request = {"content_type": "image/jpeg"}
    form = ok(as_voter(voter, "POST", poll, "/submissions/photos", request), 201)
    files = {"file": picture.getvalue()}
    httpx.post(form["url"], data=form["fields"], files=files, trust_env=False).raise_for_status()
    return form["photo"]


def test_a_moderator_approves_edits_rejects_and_erases(phone, stack):
    poll = stack.poll(0, submissions=True)
    voter = poll.voter()
    pond = {"title": "Pond", "content": MARKUP, "photo": uploaded_photo(voter, poll)}
    sent = [pond, {"title": "Benchs"}, {"title": "Casino"}, {"title": "Abuse"}]
    ids = [ok(as_voter(voter, "POST", poll, "/submissions", one), 201)["id"] for one in sent]
    page = section(phone, poll, "submissions", staff_token(poll, "moderator"))
    shows(page, "4 submissions waiting")
    expect(page.locator("img")).to_have_js_property("naturalWidth", 900)
    audit(page)

    ok(as_voter(voter, "PATCH", poll, f"/submissions/{ids[0]}", {"content": "Swapped"}, version=1))
    button(page, "Approve Pond").click()
    shows(page, "Its author has changed it meanwhile.")
    shows(page, "Swapped")
    assert ok(poll.get())["entry_count"] == 0
    button(page, "Approve Pond").click()
    shows(page, "3 submissions waiting")

    button(page, "Edit Benchs").click()
    fill(page, {"Title": "Benches"})
    ok(as_voter(voter, "PATCH", poll, f"/submissions/{ids[1]}", {"owner": "Ann"}, version=1))
    button(question(page), "Approve").click()
    shows(page, "Its author has changed it meanwhile.")
    expect(page.get_by_label("Owner")).to_have_value("Ann")
    button(question(page), "Approve").click()
    button(page, "Reject Casino").click()
    fill(page, {"Reason": "Not in a park."})
    button(question(page), "Reject").click()
    confirm(page, "Erase Abuse", "Erase")
    shows(page, "0 submissions waiting")
    mine = ok(as_voter(voter, "GET", poll, "/submissions/mine"))["submissions"]
    assert {one["id"]: (one["status"], one["reason"]) for one in mine} == {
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
