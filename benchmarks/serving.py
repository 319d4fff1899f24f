"""What warm instances use for a voter and for a viewer, and what an idle stack uses."""

import json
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
    Json,
    Rig,
    json_of,
    reply_of,
    request,
    succeeded,
    unhurried,
    vote,
)
from tally.cost.measured import Answer
from tally.cost.units import Work
from tally.local.distribution import Distribution
from tally.local.edge import compressed
from tally.local.functions import load
from tally.local.messages import Reply
from tally.rehearsal import visits
from tallystream.limits import ENTRIES_PER_POLL
from tallystream.polls.model import Poll

_VOTES = 1_000
_VOTERS = 200
_EDGE_HEADER_BYTES = 250  # those that CloudFront adds
_WATCH_SECONDS = 2.5


class WarmVote(Struct, frozen=True):
    work: Work  # a vote, with its share of the poll reads
    votes: int
    own_calls: int  # all but those that an instance makes once in a cache lifetime
    cpu_ms: float
    own_cpu_ms: float  # outside botocore


class Viewing(Struct, frozen=True):
    refreshes: dict[int, Work]  # one uncached answer, by the votes counted so far
    views: int  # all that one instance could answer in `seconds`
    counter_reads: int
    seconds: float


def warm_vote(rig: Rig, like: Load) -> WarmVote:
    rig.reset()
    keys, meter = rig.keys(rig.poll(like.entries, **like.settings())), Meter(rig)
    function = rig.function(VOTES, meter)
    succeeded(function.invoke(vote(keys, 2 * _VOTES)))  # the first marks the poll as begun
    work = meter.measure(function.invoke, (vote(keys, n) for n in range(_VOTES)))
    inside: list[float] = []

    def stopwatch(operation: str, members: Json, send: Callable[[], Json]) -> Json:
        began = time.thread_time()
        reply = send()
        inside[-1] += time.thread_time() - began
        return reply

    runtime = rig.runtime(rig.template.environment(VOTES), stopwatch)
    handler, context, whole = load(rig.template, VOTES)(runtime), unhurried(runtime), []
    for event in [vote(keys, _VOTES + n) for n in range(_VOTES)]:
        inside.append(0)
        began = time.thread_time()
        reply = handler(event, context)
        whole.append(time.thread_time() - began)
        succeeded(reply)
    own = median(total - sdk for total, sdk in zip(whole, inside, strict=True))
    calls = sum(
        count for kind, count in meter.partitions.items() if kind not in ("POLL", "HISTORY")
    )
    return WarmVote(work * (1 / _VOTES), _VOTES, calls, median(whole) * 1000, own * 1000)


def viewing(rig: Rig) -> Viewing:
    rig.reset()
    refreshes = {}
    for votes in (1_000, 50_000):
        poll = rig.poll(Load.entries)
        _count(rig, poll, Load(votes, backlog=True))
        view = request(READ_RESULTS, poll=poll.id)
        refreshes[votes] = _uncached(rig, RESULTS, view)

    def crowd() -> Iterator[Json]:
        until = time.monotonic() + _WATCH_SECONDS
        while time.monotonic() < until:
            yield view

    meter = Meter(rig)
    answers = meter.measure(rig.function(RESULTS, meter).invoke, crowd())
    return Viewing(
        refreshes, round(answers.invocations), meter.partitions["COUNTER"], _WATCH_SECONDS
    )


def visiting(rig: Rig) -> tuple[dict[str, Reply], dict[str, Answer]]:
    """For each request of the pages: the origin's reply, and what it takes."""
    rig.reset()
    poll = rig.catalogued_poll(Load.entries, access="code")
    _count(rig, poll, Load(1_000, backlog=True))
    issuing = request("POST /api/polls/{poll}/codes", rig.token, {"count": _VOTERS}, poll=poll.id)
    codes = json_of(succeeded(rig.function(CATALOG).invoke(issuing)))["codes"]
    meter, answered, works = Meter(rig), {}, {}
    votes = rig.function(VOTES, meter)

    def each_voter(name: str, events: list[Json]) -> list[Json]:
        def invoke(event: Json) -> Json:
            replies.append(votes.invoke(event))
            return replies[-1]

        replies: list[Json] = []
        works[name], answered[name] = meter.measure(invoke, events) * (1 / _VOTERS), replies[-1]
        return replies

    admissions = [_event(visits.ADMISSION, poll, body={"code": code}) for code in codes]
    tokens = [json_of(reply)["token"] for reply in each_voter(visits.ADMISSION, admissions)]
    each_voter(visits.VOTE, [_event(visits.VOTE, poll, t, {"choices": [1]}) for t in tokens])
    for name in (name for visit in visits.VISITS for name in (*visit.first, visit.look)):
        if name not in works:
            event = _event(name, poll)
            function = rig.template.routes()[event["routeKey"]]
            works[name] = _uncached(rig, function, event)
            answered[name] = rig.function(function).invoke(event)
    replies = {name: reply_of(answer) for name, answer in answered.items()}
    return replies, {name: _answer(rig, name, replies[name], works[name]) for name in works}


def top_ten_bytes(rig: Rig) -> int:
    """Before any compression."""
    rig.reset()
    poll = rig.catalogued_poll(ENTRIES_PER_POLL)
    _count(rig, poll, Load(2_000, entries=ENTRIES_PER_POLL, backlog=True))
    answer = json_of(succeeded(rig.function(RESULTS).invoke(_event(visits.TOP_TEN, poll))))
    if [bool(entry["title"] and entry["votes"]) for entry in answer["entries"]] != [True] * 10:
        raise RuntimeError(f"This is no top ten with titles: {answer}")
    return len(json.dumps(answer, separators=(",", ":")))


def idle_round(rig: Rig) -> Work:
    rig.reset()
    return _uncached(rig, STEWARD, {})


def _count(rig: Rig, poll: Poll, votes: Load) -> None:
    aggregator = rig.function(AGGREGATOR)
    for batch in votes.batches(poll.box):
        succeeded(aggregator.invoke({"Records": batch}))


def _event(name: str, poll: Poll, token: str | None = None, body: object = None) -> Json:
    route_key, _, query = name.partition("?")
    return request(route_key, token, body, query, poll=poll.id)


def _answer(rig: Rig, name: str, reply: Reply, work: Work) -> Answer:
    method, path = visits.address(name, "any")
    shared = Distribution(rig.template).behaviour(path).lifetime(reply) if method == "GET" else 0
    body = compressed(reply).body
    headers = sum(len(header) + len(value) for header, value in reply.headers.items())
    return Answer(work, len(body) + headers + _EDGE_HEADER_BYTES, shared)


def _uncached(rig: Rig, function: str, event: Json) -> Work:
    meter = Meter(rig)
    works = [meter.measure(rig.function(function, meter).invoke, [event]) for _ in range(9)]
    return sorted(works, key=lambda work: work.cpu_ms)[len(works) // 2]
