"""What warm instances use for a voter and for a viewer, and what an idle stack uses."""

import time
from collections.abc import Callable, Iterator
from statistics import median

from msgspec import Struct

from benchmarks.loads import Load
from benchmarks.meter import Meter
from benchmarks.rig import (
    AGGREGATOR,
    CATALOG,
    READ_RESULTS,
    RESULTS,
    STEWARD,
    VOTES,
    WEB,
    Json,
    Rig,
    assets_of,
    request,
    succeeded,
    unhurried,
    vote,
)
from tally.cost.units import Work
from tally.local.functions import load
from tallystream.access.codes import code_for

_VOTES = 1_000
_REPEATS = 50
_WATCH_SECONDS = 2.5


class WarmVote(Struct, frozen=True):
    work: Work  # a vote, with its share of the poll reads
    votes: int
    operations: dict[str, int]
    cpu_ms: float
    own_cpu_ms: float  # outside botocore


class Viewing(Struct, frozen=True):
    refreshes: dict[int, Work]  # one uncached answer, by the votes counted so far
    crowd: Work  # all the answers that one instance could give in `seconds`
    seconds: float


def warm_vote(rig: Rig) -> WarmVote:
    rig.reset()
    poll, meter = rig.poll(20), Meter(rig)
    work = meter.measure(rig.function(VOTES, meter).invoke, (vote(poll, n) for n in range(_VOTES)))
    inside: list[float] = []

    def stopwatch(operation: str, members: Json, send: Callable[[], Json]) -> Json:
        began = time.thread_time()
        reply = send()
        inside[-1] += time.thread_time() - began
        return reply

    runtime = rig.runtime(rig.template.environment(VOTES), stopwatch)
    handler, context, whole = load(rig.template, VOTES)(runtime), unhurried(runtime), []
    for event in [vote(poll, _VOTES + n) for n in range(_VOTES)]:
        inside.append(0)
        began = time.thread_time()
        reply = handler(event, context)
        whole.append(time.thread_time() - began)
        succeeded(reply)
    own = median(total - sdk for total, sdk in zip(whole, inside, strict=True))
    operations = dict(meter.operations)
    return WarmVote(work * (1 / _VOTES), _VOTES, operations, median(whole) * 1000, own * 1000)


def viewing(rig: Rig) -> Viewing:
    rig.reset()
    refreshes = {}
    for votes in (1_000, 50_000):
        poll, aggregator = rig.poll(Load.entries), rig.function(AGGREGATOR)
        for batch in Load(votes, backlog=True).batches(poll.box):
            succeeded(aggregator.invoke({"Records": batch}))
        view = request(READ_RESULTS, poll=poll.id)
        refreshes[votes] = _uncached(rig, RESULTS, view)

    def crowd() -> Iterator[Json]:
        until = time.monotonic() + _WATCH_SECONDS
        while time.monotonic() < until:
            yield view

    meter = Meter(rig)
    answers = meter.measure(rig.function(RESULTS, meter).invoke, crowd())
    return Viewing(refreshes, answers, _WATCH_SECONDS)


def admission(rig: Rig) -> Work:
    """Trading a code for a token."""
    rig.reset()
    poll = rig.alter(rig.poll(20, access="code"), codes_issued=_REPEATS)
    codes = (code_for(poll, serial + 1) for serial in range(_REPEATS))
    events = [
        request("POST /api/polls/{poll}/voters", body={"code": c}, poll=poll.id) for c in codes
    ]
    meter = Meter(rig)
    return meter.measure(rig.function(VOTES, meter).invoke, events) * (1 / _REPEATS)


def catalog_read(rig: Rig) -> Work:
    rig.reset()
    poll, catalog = rig.poll(0), rig.function(CATALOG)
    batch = {"entries": [{"title": f"Entry {n}", "content": "Text. " * 50} for n in range(20)]}
    adding = request("POST /api/polls/{poll}/imports", rig.token, batch, poll=poll.id)
    succeeded(catalog.invoke(adding))
    return _uncached(rig, CATALOG, request("GET /api/polls/{poll}/entries", poll=poll.id))


def page_files(rig: Rig) -> int:
    page = succeeded(rig.function(WEB).invoke(request("GET /p/{poll}", poll="any")))
    return 1 + len(set(assets_of(page["body"])))


def idle_round(rig: Rig) -> Work:
    rig.reset()
    return _uncached(rig, STEWARD, {})


def _uncached(rig: Rig, function: str, event: Json) -> Work:
    meter = Meter(rig)
    works = [meter.measure(rig.function(function, meter).invoke, [event]) for _ in range(9)]
    return sorted(works, key=lambda work: work.cpu_ms)[len(works) // 2]
