"""The aggregator beside its rivals: how fast each counts, and what each is billed."""

import time
from collections.abc import Iterable
from statistics import median

from msgspec import Struct

from benchmarks.loads import BATCH_RECORDS, STREAM_SHARDS, Load, right_count
from benchmarks.meter import Meter
from benchmarks.rig import Json, Rig, succeeded
from benchmarks.rivals import GROUPED, MARKER, METHODS, OURS, PLAIN, RECIPE, consumer
from tally.cost.units import Work
from tallystream.counting import counters
from tallystream.polls.model import Poll

STANDARD, WEIGHTED = "Standard", "Three questions, with weights"
RATES = {1: "1 vote/s", 10: "10 votes/s", 100: "100 votes/s", 1_000: STANDARD}
LOADS = {
    STANDARD: Load(10_000),
    RATES[1]: Load(300, 1),
    RATES[10]: Load(500, 10),
    RATES[100]: Load(1_000, 100),
    WEIGHTED: Load(10_000, most_weight=100),
    "5,000 entries": Load(1_500, entries=5_000),
    "A backlog, from 10 votes/s": Load(1_000, 10, backlog=True),
    "Lanes span stream shards": Load(1_500, lanes_span_shards=True),
}
# These pay the same for each record of a batch, and are too slow to run for long.
_PER_RECORD_VOTES = {RECIPE: 1_000, MARKER: 1_500}
_TIMED_BATCHES = {PLAIN: 15, RECIPE: 3, MARKER: 3, GROUPED: 15, OURS: 15}


class Lead(Struct, frozen=True):
    """How many times as fast as grouped markers."""

    elapsed: float
    cpu: float  # the handler's own, without the emulator's


def leads(rig: Rig) -> dict[str, Lead]:
    """On each load's own one-second batches."""
    return {name: _lead(rig, LOADS[name]) for name in (*RATES.values(), WEIGHTED)}


def _lead(rig: Rig, load: Load) -> Lead:
    rig.reset()
    consumers = {method: consumer(rig, method) for method in (GROUPED, OURS)}
    batches = [load.batches(rig.poll(load.entries, **load.settings()).box) for _ in consumers]
    elapsed, cpu = dict.fromkeys(consumers, 0.0), dict.fromkeys(consumers, 0.0)
    for turn in zip(*batches, strict=True):
        for (method, consume), batch in zip(consumers.items(), turn, strict=True):
            began, cpu_began = time.perf_counter(), time.thread_time()
            succeeded(consume({"Records": batch}))
            elapsed[method] += time.perf_counter() - began
            cpu[method] += time.thread_time() - cpu_began
    return Lead(elapsed[GROUPED] / elapsed[OURS], cpu[GROUPED] / cpu[OURS])


def records_per_second(rig: Rig) -> dict[str, float]:
    """The median over full batches of the standard load. The methods take turns."""
    rig.reset()
    rounds = max(_TIMED_BATCHES.values())
    load = Load((rounds + 1 + STREAM_SHARDS) * BATCH_RECORDS, backlog=True)
    polls = {method: rig.poll(load.entries) for method in METHODS}
    seconds: dict[str, list[float]] = {method: [] for method in METHODS}
    consumers = {method: consumer(rig, method) for method in METHODS}
    events = {
        method: [_event(b, method) for b in load.batches(poll.box) if len(b) == BATCH_RECORDS]
        for method, poll in polls.items()
    }
    for method, consume in consumers.items():
        consume({"Records": events[method].pop()["Records"][:10]})
    for turn in range(rounds):
        for method, consume in consumers.items():
            if turn % (rounds // _TIMED_BATCHES[method]) == 0:
                began = time.perf_counter()
                succeeded(consume(events[method][turn]))
                seconds[method].append(time.perf_counter() - began)
    return {method: BATCH_RECORDS / median(seconds[method]) for method in METHODS}


def work_per_vote(rig: Rig, load: Load, methods: Iterable[str]) -> dict[str, Work]:
    return {method: _work_per_vote(rig, load, method) for method in methods}


def miscount(rig: Rig, poll: Poll, batches: list[list[Json]]) -> int:
    """How far the counters are from the right count, in points, summed over the entries."""
    right = right_count(batches)
    gaps = (
        counters.read(rig.runtime(), poll, place).scored(10).minus(right.question(place).scored(10))
        for place in range(len(poll.questions))
    )
    return sum(abs(points) for gap in gaps for points in gap.points.values())


def _work_per_vote(rig: Rig, load: Load, method: str) -> Work:
    rig.reset()
    poll = rig.poll(load.entries, **load.settings())
    batches = load.batches(poll.box)
    if load.votes > max(_PER_RECORD_VOTES.values()) and method in _PER_RECORD_VOTES:
        batches = _earliest(batches, _PER_RECORD_VOTES[method])
    meter = Meter(rig)
    work = meter.measure(consumer(rig, method, meter), ({"Records": b} for b in batches))
    if miscount(rig, poll, batches):
        raise RuntimeError(f"{method} miscounted with no fault injected.")
    return work * (1 / sum(map(len, batches)))


def _earliest(batches: list[list[Json]], votes: int) -> list[list[Json]]:
    kept: list[list[Json]] = []
    while sum(map(len, kept)) < votes:
        kept.append(batches[len(kept)])
    return kept


def _event(batch: list[Json], method: str) -> Json:
    # The methods share a table here, and must not meet each other's markers.
    prefix = str(METHODS.index(method))
    return {"Records": [record | {"eventID": prefix + record["eventID"][1:]} for record in batch]}
