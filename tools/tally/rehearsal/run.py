"""One rehearsal: cast, watch, and compare the count with what was stored."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from random import Random
from typing import NamedTuple

import httpx
from msgspec import Struct

from tally.client import Client
from tally.rehearsal import figures, visits
from tally.rehearsal.crowd import Crowd, Request
from tally.rehearsal.figures import Counts, Spread, Traffic
from tally.rehearsal.scratch import ENTRIES, ScratchPoll, scratch_poll

_WATCH_PAUSE_SECONDS = 0.1
SETTLE_SECONDS = 60


class Plan(Struct, frozen=True):
    rate: int
    seconds: int
    viewers: int


class Report(Struct, frozen=True):
    pages: Traffic
    admissions: Traffic
    votes: Traffic
    views: Traffic
    lag: Spread | None
    start_delay: Spread | None  # how late this machine sent its requests
    stored: int
    counted: int
    exact: bool


class _Voter(NamedTuple):
    page: Request
    admission: Request
    vote: Request
    entry: int


def rehearse(url: str, api: Client, plan: Plan, on_vote: Callable[[], None]) -> Report:
    with scratch_poll(api, plan.rate * plan.seconds, plan.seconds) as poll:
        random = Random()
        voters = [_voter(poll, code, plan, random) for code in poll.codes]
        views = [view for _ in range(plan.viewers) for view in _views(poll, plan, random)]
        votes = {voter.vote: voter.entry for voter in voters}
        pages = [voter.page for voter in voters]
        timetable = sorted([*pages, *views], key=lambda request: request.due)
        crowd = Crowd(url, use_proxies=not api.is_local)
        with closing(crowd), _watching(crowd, poll) as sightings:
            crowd.play(timetable, lambda due: on_vote() if due.follow_up else None)
            accepted = [(vote.due, entry) for vote, entry in votes.items() if vote.succeeded]
            least = Counter(entry for _, entry in accepted)
            most = least + Counter(entry for vote, entry in votes.items() if vote.in_doubt)
            for _ in _patience():
                counted, stored = sightings[-1][1], None
                if least <= counted and counted == (stored := _stored(api, poll)):
                    break
        stored = stored or _stored(api, poll)
    return Report(
        figures.traffic(pages),
        figures.traffic([voter.admission for voter in voters]),
        figures.traffic([*votes]),
        figures.traffic(views),
        figures.spread(figures.lags(accepted, sightings)),
        figures.spread(request.sent - request.due for request in timetable),
        stored=stored.total(),
        counted=counted.total(),
        exact=least <= counted == stored <= most,
    )


def _voter(poll: ScratchPoll, code: str, plan: Plan, random: Random) -> _Voter:
    """They come at random moments: people do not take turns."""
    due, entry = random.uniform(0, plan.seconds), random.randint(1, ENTRIES)
    page, admission, vote = (
        Request(due, *visits.address(name, poll.id)) for name in visits.VOTER.first
    )
    page.follow_up, admission.follow_up = admission, vote
    admission.options = lambda _: {"json": {"code": code}}
    vote.options = lambda admitted: {
        "headers": {"authorization": f"Bearer {admitted.json()['token']}"},
        "json": {"choices": [entry]},
    }
    return _Voter(page, admission, vote, entry)


def _views(poll: ScratchPoll, plan: Plan, random: Random) -> Iterator[Request]:
    """Of one viewer, who comes in the first moments and stays to the end."""
    visit = visits.VIEWER
    arrival = random.uniform(0, min(plan.seconds, visit.seconds_between_looks))
    for name in visit.first:
        yield Request(arrival, *visits.address(name, poll.id))
    for later in visit.look_times(random, plan.seconds - arrival):
        yield Request(arrival + later, *visits.address(visit.look, poll.id))


@contextmanager
def _watching(crowd: Crowd, poll: ScratchPoll) -> Iterator[list[tuple[float, Counts]]]:
    """Notes the public results, caches and all, as often as it is worth asking."""
    sightings: list[tuple[float, Counts]] = [(0, Counter())]
    stop = threading.Event()

    def watch() -> None:
        while not stop.wait(_WATCH_PAUSE_SECONDS):
            with suppress(httpx.HTTPError):
                results = crowd.client().get(f"{poll.path}/results").raise_for_status().json()
                counts = Counter({entry["id"]: entry["votes"] for entry in results["entries"]})
                sightings.append((crowd.seconds(), counts))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sightings
    finally:
        stop.set()
        watcher.join()


def _patience() -> Iterator[None]:
    give_up_at = time.monotonic() + SETTLE_SECONDS
    yield
    while time.monotonic() < give_up_at:
        time.sleep(0.5)
        yield


def _stored(api: Client, poll: ScratchPoll) -> Counts:
    """From the ballots themselves, which settles the votes that got no clear answer."""
    stored: Counts = Counter()
    for page in api.pages(f"{poll.path}/recount"):
        stored.update({int(entry): votes for entry, votes in page["ballots"]["votes"].items()})
    return stored
