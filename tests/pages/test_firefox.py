"""Voting in a second engine. Playwright drives the system's own Firefox, over WebDriver BiDi."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pages.browsing import Device, button, code_poll, entry, is_saved, shows, vote
from tests.pages.test_questions import QUESTIONS
from tests.support.site import ok


@pytest.fixture(scope="module")
def firefox(stack):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("This test needs Firefox on PATH.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        device = Device(browser, stack.url, reduced_motion=None)
        yield device
        browser.close()
    assert device.faults == []


def test_a_code_ranks_answers_a_motion_and_hands_the_phone_on(firefox, stack):
    poll, (first, second) = code_poll(stack, questions=QUESTIONS)
    page = firefox.open(f"/p/{poll.id}#code={first}")
    for name in ("Entry 2", "Entry 3"):
        entry(page, name).check()
    button(page, "Change the order").click()
    button(page, "Move up: Entry 3").click()
    button(page, "Done").click()
    button(page, "Next").click()
    entry(page, "For").check()
    button(page, "Next").click()
    vote(page)
    answers = {"board": {"ranking": [3, 2]}, "dues": {"motion": "for"}}
    assert firefox.stored(poll)["answers"] == answers
    page.reload()
    is_saved(page)
    firefox.open(f"/p/{poll.id}#code={second}")
    shows(page, "this browser went on to another voter")


def test_an_open_poll_takes_a_proof_of_work_and_points(firefox, stack):
    poll = stack.poll(challenge=True, rule={"kind": "points", "max_total": 5})
    page = firefox.open(f"/p/{poll.id}")
    entry(page, "Points for Entry 1").fill("3")
    entry(page, "Points for Entry 1").click()
    page.keyboard.type("2")
    vote(page)
    assert ok(firefox.voter(poll).get())["points"] == {"1": 2}
