"""The requests that `tally estimate` prices and `tally load` sends are those of the pages."""

import json

import pytest

from tally.local.template import APPLICATION
from tally.rehearsal import visits
from tests.pages.browsing import hurry, shows, vote
from tests.support.site import eventually


def pace(page):
    return json.loads((APPLICATION / f"pages/src/{page}/pace.json").read_text())


def sent(device, poll):
    def name(request):
        path = request.url.split("/", 3)[3].partition("#")[0]
        return f"{request.method} /{path.replace(poll.id, '{poll}')}"

    return [name(request) for request in device.requests if request.url.startswith("http")]


def wait_for(page, probe):
    eventually(lambda: page.wait_for_timeout(50) or probe())


def test_the_visits_look_as_often_as_the_pages():
    voting, watching = pace("vote"), pace("results")
    seconds = voting["seconds_between_looks"] | watching["seconds_between_looks"]
    assert [visit.seconds_between_looks for visit in visits.VISITS] == [
        seconds[name] for name in ("open", "scheduled", "crowd", "projector")
    ]
    assert visits.JITTER == voting["most_jitter"] == watching["most_jitter"]


@pytest.mark.parametrize("visit", visits.VISITS, ids=["voter", "early", "viewer", "projector"])
def test_a_page_makes_its_visits_requests_and_no_others(stack, new_device, visit):
    early = {"opens_at": "2999-01-01T00:00:00Z"} if visit is visits.EARLY_VOTER else {}
    poll = stack.poll(access="code", **early)
    large = {"viewport": {"width": 1920, "height": 1080}} if visit is visits.PROJECTOR else {}
    device, (_, path) = new_device(**large), visits.address(visit.first[0], poll.id)
    page = device.open(f"{path}#code={poll.codes(1)[0]}" if visit.first[0] == visits.PAGE else path)
    if visit is visits.VOTER:
        vote(page, "Entry 1")
    shows(page, "A vote")
    first = len(visit.first)
    wait_for(page, lambda: len(sent(device, poll)) >= first)
    assert sent(device, poll)[:first] == list(visit.first)
    if visit is not visits.VOTER:  # whose first look is minutes away
        wait_for(page, lambda: hurry(page) or len(sent(device, poll)) > first)
        assert sent(device, poll)[first] == visit.look
