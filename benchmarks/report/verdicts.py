"""Each goal beside its measured figure."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from benchmarks import lag
from benchmarks.built import BARE, REFERENCE
from benchmarks.counting import STANDARD
from benchmarks.goals import Figures
from benchmarks.lost_updates import SAFE, Cell
from benchmarks.report import markdown
from benchmarks.report.markdown import TIMES, figure
from benchmarks.report.tables import bill
from benchmarks.rig import VOTES
from benchmarks.rivals import GROUPED, MARKER, OURS, RECIPE
from benchmarks.wide.run import Pass
from tally.cost.prices import DYNAMODB_READS, DYNAMODB_WRITES
from tallystream.limits import RESULTS_CACHE_SECONDS

# What "linear" and "flat" are held to, for ten times the ballots.
_LINEAR, _FLAT = 12, 1.5


class Verdict(NamedTuple):
    what: str
    goal: str
    measured: str
    met: bool


def table(verdicts: Iterable[Verdict]) -> str:
    rows = ((v.what, v.goal, v.measured, "yes" if v.met else "**no**") for v in verdicts)
    return markdown.table(("What", "Goal", "Measured", "Met"), rows)


def of_goals(figures: Figures) -> list[Verdict]:
    return [*_counting(figures), *_voting(figures), *_watching(figures)]


def of_lost_updates(cells: list[Cell]) -> list[Verdict]:
    lost = sum(c.updates - kept for c in cells if c.method in SAFE for kept in c.kept)
    return [_at_most("Updates lost by an update expression, a versioned write or a lease", 0, lost)]


def of_wide(usual: Pass, large: Pass) -> list[Verdict]:
    recount = large.commands["tally recount"] / usual.commands["tally recount"]
    recount_memory = large.recount_page.peak_megabytes / usual.recount_page.peak_megabytes
    certifying = large.certification.seconds / usual.certification.seconds
    memory = large.certification.peak_megabytes / usual.certification.peak_megabytes
    tenfold = "for ten times the ballots"
    return [
        _at_most(f"A recount's time, {tenfold}", _LINEAR, recount, TIMES),
        _at_most(f"A recount's memory, {tenfold}", _FLAT, recount_memory, TIMES),
        _at_most(f"Time to certify and archive, {tenfold}", _LINEAR, certifying, TIMES),
        _at_most(f"Memory to certify and archive, {tenfold}", _FLAT, memory, TIMES),
        _at_most("`tally --help`", 0.3, large.commands["tally --help"], " s"),
    ]


def _counting(figures: Figures) -> Iterator[Verdict]:
    speed, standard = figures.records_per_second, figures.counting[STANDARD]
    for rival, goal in ((GROUPED, 3), (RECIPE, 50)):
        yield _at_least(f"Records/s, against {rival}", goal, speed[OURS] / speed[rival], TIMES)
    units = standard[OURS].write_units
    yield _at_most("Write units to count a vote", 0.1, units)
    yield _at_least(
        f"Write units of {GROUPED}, against that", 20, standard[GROUPED].write_units / units, TIMES
    )
    worst = max(by[OURS].write_units / by[MARKER].write_units for by in figures.counting.values())
    yield _at_most(f"Write units on the worst load, against {MARKER}", 1, worst, TIMES)
    yield _at_most("Miscount under faults", 0, sum(figures.miscounts[OURS].values()))
    yield _at_most("Memory for a 6 MB batch", 256, figures.largest_batch.peak_megabytes, " MB")
    ours, theirs = (
        items[DYNAMODB_WRITES] + items[DYNAMODB_READS]
        for items in (bill(figures, OURS), bill(figures, RECIPE))
    )
    yield _at_most(f"DynamoDB's bill, against {RECIPE}", 1 / 3, ours / theirs, TIMES)


def _voting(figures: Figures) -> Iterator[Verdict]:
    vote = figures.warm_vote
    calls = sum(count for operation, count in vote.operations.items() if operation != "get_item")
    yield _at_most("Calls for a warm vote, beside the poll's cached read", 1, calls / vote.votes)
    yield _at_most("Write units for a warm vote", 1, vote.work.write_units)
    what = f"Of a warm vote's {figure(vote.cpu_ms)} ms of CPU, the part outside botocore"
    yield _at_most(what, 20, 100 * vote.own_cpu_ms / vote.cpu_ms, "%")
    cold = {name: run.seconds for name, run in figures.cold_starts.items()}
    for baseline, name, goal in ((REFERENCE, "the reference", 0.5), (BARE, "bare boto3", 1.25)):
        yield _at_most(f"A cold vote, against {name}", goal, cold[VOTES] / cold[baseline], TIMES)


def _watching(figures: Figures) -> Iterator[Verdict]:
    viewing = figures.viewing
    (few, early), (many, late) = viewing.refreshes.items()
    what = f"Read units for results after {many:,} votes, against {few:,}"
    yield _at_most(what, 1, late.read_units / early.read_units, TIMES)
    what = f"Refreshes for {viewing.crowd.invocations:,.0f} views in {viewing.seconds} s"
    lifetimes = ceil(viewing.seconds / RESULTS_CACHE_SECONDS)
    yield _at_most(what, lifetimes, viewing.crowd.calls / late.calls)
    rehearsal, what = figures.rehearsal, f"Vote to visible result at {lag.PLAN.rate} votes/s, p99"
    if rehearsal.lag and rehearsal.exact and not rehearsal.votes.failed:
        yield _at_most(what, 3, rehearsal.lag.p99 / 1000, " s")
    else:
        yield Verdict(what, "≤ 3 s", "votes failed or went uncounted", met=False)


def _at_most(what: str, goal: float, value: float, unit: str = "") -> Verdict:
    wanted = f"≤ {figure(goal)}{unit}" if goal else "0"
    return Verdict(what, wanted, figure(value) + unit, value <= goal)


def _at_least(what: str, goal: float, value: float, unit: str = "") -> Verdict:
    return Verdict(what, f"≥ {figure(goal)}{unit}", figure(value) + unit, value >= goal)
