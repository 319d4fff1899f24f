"""Cold starts, and the aggregator's memory on the largest batch that Lambda delivers."""

import json
from itertools import accumulate
from statistics import median

from msgspec.structs import astuple

from benchmarks.built import BASELINES, Build, Run
from benchmarks.loads import Load
from benchmarks.rig import (
    AGGREGATOR,
    CATALOG,
    READ_RESULTS,
    RESULTS,
    STEWARD,
    VOTES,
    WEB,
    Rig,
    request,
    vote,
)
from benchmarks.rivals import create_idempotency_table
from tally.local.functions import LAMBDA_PAYLOAD_BYTES

_ROUNDS = 11


def starts(rig: Rig, build: Build) -> dict[str, Run]:
    """The medians. The functions take turns, and each does real work before it answers."""
    rig.reset()
    create_idempotency_table(rig)
    poll = rig.catalogued_poll(20)
    keys = rig.keys(poll)
    runs: dict[str, list[Run]] = {}
    for turn, record in enumerate(Load(_ROUNDS).records(poll.box)):
        events = {
            **dict.fromkeys((VOTES, *BASELINES), vote(keys, turn)),
            CATALOG: request("GET /api/polls/{poll}", poll=poll.id),
            RESULTS: request(READ_RESULTS, poll=poll.id),
            WEB: request("GET /p/{poll}", poll=poll.id),
            AGGREGATOR: {"Records": [record]},
            STEWARD: {},
        }
        for function, event in events.items():
            runs.setdefault(function, []).append(build.run(rig, function, event))
    return {
        function: Run(*map(median, zip(*map(astuple, each), strict=True)))
        for function, each in runs.items()
    }


def largest_batch(rig: Rig, build: Build) -> Run:
    """Many entries and few equal ballots, so that little in the batch is shared."""
    rig.reset()
    load = Load(10_000, entries=5_000, most_choices=10)
    records = list(load.records(rig.poll(load.entries).box))
    sizes = accumulate(len(json.dumps(record, separators=(",", ":"))) for record in records)
    fitting = [r for r, size in zip(records, sizes, strict=True) if size <= LAMBDA_PAYLOAD_BYTES]
    if len(fitting) == len(records):
        raise RuntimeError("The load is too small to fill the largest batch.")
    return build.run(rig, AGGREGATOR, {"Records": fitting})
