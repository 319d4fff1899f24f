"""The pages in Chromium, from an act until its effect is on the screen."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.wide.election import OPEN_POLL, POLL
from tally.output import note

_FLAGS = ["--disable-gpu", "--disable-background-networking"]


def timed_pages(url: str, code: str, organiser_token: str) -> dict[str, float]:
    """Seconds for each step, in a browser with an empty cache."""
    from playwright.sync_api import Locator, sync_playwright  # the other benchmarks run without it

    chromium = shutil.which("chromium")
    if not chromium:
        note("Skipping the pages: they need Chromium on PATH.")
        return {}
    seconds: dict[str, float] = {}

    @contextmanager
    def step(name: str, until: Locator) -> Iterator[None]:
        began = time.perf_counter()
        yield
        until.first.wait_for()
        seconds[name] = time.perf_counter() - began

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        page = browser.new_page(base_url=url, viewport={"width": 360, "height": 640})
        an_entry, found = page.get_by_text("Projekt"), page.get_by_label("Projekt 399", exact=True)
        with step("Voting: open a code's link", an_entry):
            page.goto(f"/p/{POLL}#code={code}")
        with step("Voting: search", found):
            page.get_by_role("searchbox").fill("Projekt 399")
        with step("Voting: pick an entry", page.get_by_text("Not saved yet")):
            found.click()
        # Back to the stored ballot, so that the page lets us leave. Saving is timed as a route.
        found.click()

        page.set_viewport_size({"width": 1920, "height": 1080})
        with step("Projector: open", an_entry):
            page.goto(f"/p/{POLL}/live")
        with step("Results: open", an_entry):
            page.goto(f"/p/{POLL}/results")
        with step("Organiser: open", page.get_by_text("Wide")):
            page.goto(f"/admin#token={organiser_token}")
        with step("Organiser: a poll's entries", an_entry):
            page.goto(f"/admin#/polls/{POLL}/entries")
        with step("Organiser: submissions", page.get_by_text("Idea 1")):
            page.goto(f"/admin#/polls/{POLL}/submissions")
        with step("Organiser: a code's holder", page.get_by_role("heading", name="500")):
            page.goto(f"/admin#/polls/{POLL}/voters/500")
        with step("Organiser: networks", page.get_by_role("button", name="Set aside")):
            page.goto(f"/admin#/polls/{OPEN_POLL}/networks")
    return seconds
