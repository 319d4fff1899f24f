"""Each goal beside its measured figure."""

from collections.abc import Iterable, Iterator
from math import ceil

from msgspec import Struct

from benchmarks import lag
from benchmarks.built import BARE, REFERENCE, Run
from benchmarks.counting import STANDARD, WEIGHTED
from benchmarks.goals import Counting, Serving
from benchmarks.lost_updates import SAFE, Cell
from benchmarks.report import markdown
from benchmarks.report.markdown import TIMES, figure
from benchmarks.rig import VOTES
from benchmarks.rivals import GROUPED, MARKER, OURS, RECIPE
from benchmarks.wide.run import CERTIFY, RECOUNT_PAGE, Pass

# What "linear" and "flat" are held to, for ten times the ballots.
_LINEAR, _FLAT = 12, 1.5
_REMARKS = {STANDARD: "", WEIGHTED: " with several questions and weights"}


class Verdict(Struct, frozen=True):
    what: str
    goal: str
    measured: str
    met: bool


def table(verdicts: Iterable[Verdict]) -> str:
    rows = ((v.what, v.goal, v.measured, "yes" if v.met else "**no**") for v in verdicts)
    return markdown.table(("What", "Goal", "Measured", "Met"), rows)


def of_counting(figures: Counting) -> Iterator[Verdict]:
    speed = figures.records_per_second
    for rival, goal in ((GROUPED, 3), (RECIPE, 50)):
        what = f"Records/s on full batches, against {rival}"
        yield _at_least(what, goal, speed[OURS] / speed[rival], TIMES)
    what = f"Records/s with several questions and weights, against {GROUPED}"
    yield _at_least(what, 3, figures.leads[WEIGHTED].elapsed, TIMES)
    for load, remark in _REMARKS.items():
        ours, theirs = (figures.work[load][method].write_units for method in (OURS, GROUPED))
        yield at_most(f"Write units to count a vote at 1,000/s{remark}", 0.1, ours)
        yield _at_least(f"Write units of {GROUPED}, against that", 20, theirs / ours, TIMES)
    worst = max(by[OURS].write_units / by[MARKER].write_units for by in figures.work.values())
    yield at_most(f"Write units on the worst load, against {MARKER}", 1, worst, TIMES)
    ours_by_load = (by for method, by in figures.miscounts.items() if method.startswith(OURS))
    yield at_most("Miscount under faults", 0, sum(sum(by.values()) for by in ours_by_load))
    yield at_most("Memory for a 6 MB batch", 256, figures.largest_batch.peak_megabytes, " MB")


def of_serving(figures: Serving) -> list[Verdict]:
    return [*_voting(figures), *_watching(figures), *_crowds(figures)]


def of_cold(starts: dict[str, Run]) -> Iterator[Verdict]:
    for baseline, name, goal in ((REFERENCE, "the reference", 0.5), (BARE, "bare boto3", 1.25)):
        ratio = starts[VOTES].seconds / starts[baseline].seconds
        yield at_most(f"A cold vote, against {name}", goal, ratio, TIMES)


def of_lost_updates(cells: list[Cell]) -> list[Verdict]:
    lost = sum(c.updates - kept for c in cells if c.method in SAFE for kept in c.kept)
    return [at_most("Updates lost by an update expression, a versioned write or a lease", 0, lost)]


def of_wide(passes: list[Pass]) -> list[Verdict]:
    usual, large = passes
    recount = large.commands["tally recount"] / usual.commands["tally recount"]
    certifying = large.jobs[CERTIFY].seconds / usual.jobs[CERTIFY].seconds
    memory = {
        job: run.peak_megabytes / usual.jobs[job].peak_megabytes for job, run in large.jobs.items()
    }
    tenfold = "for ten times the ballots"
    return [
        at_most(f"A recount's time, {tenfold}", _LINEAR, recount, TIMES),
        at_most(f"A recount's memory, {tenfold}", _FLAT, memory[RECOUNT_PAGE], TIMES),
        at_most(f"Time to certify and archive, {tenfold}", _LINEAR, certifying, TIMES),
        at_most(f"Memory to certify and archive, {tenfold}", _FLAT, memory[CERTIFY], TIMES),
        at_most("`tally --help`", 0.3, large.commands["tally --help"], " s"),
    ]


def _voting(figures: Serving) -> Iterator[Verdict]:
    for load, remark in _REMARKS.items():
        vote = figures.warm_votes[load]
        what = f"Calls for a warm vote{remark}, beside the poll's cached read"
        yield at_most(what, 1, vote.own_calls / vote.votes)
        yield at_most("Its write units", 1, vote.work.write_units)
        what = f"Of its {figure(vote.cpu_ms)} ms of CPU, the part outside botocore"
        yield at_most(what, 20, 100 * vote.own_cpu_ms / vote.cpu_ms, "%")


def _watching(figures: Serving) -> Iterator[Verdict]:
    viewing = figures.viewing
    (few, early), (many, late) = viewing.refreshes.items()
    what = f"Read units for results after {many:,} votes, against {few:,}"
    yield at_most(what, 1, late.read_units / early.read_units, TIMES)
    what = f"Refreshes for {viewing.views:,} views in {viewing.seconds} s"
    yield at_most(what, ceil(viewing.seconds), viewing.counter_reads)
    what = "The top ten of 5,000 entries with their titles, in one request"
    yield at_most(what, 4, figures.top_ten_bytes / 1000, " KB")
    rehearsal, what = figures.rehearsal, f"Vote to visible result at {lag.PLAN.rate} votes/s, p99"
    if rehearsal.lag and rehearsal.exact and not rehearsal.votes.failed:
        yield at_most(what, 3, rehearsal.lag.p99 / 1000, " s")
    else:
        yield Verdict(what, "≤ 3 s", "votes failed or went uncounted", met=False)


def _crowds(figures: Serving) -> Iterator[Verdict]:
    worst = max(reads.poll_item / reads.lifetimes for reads in figures.junk_reads.values())
    yield at_most("Reads of the poll item for 1,000 junk requests, a cache lifetime", 2, worst)
    throttled = sum(route.throttled for route in figures.at_the_edge.values())
    yield at_most("429s for 100,000 waiting phones and 100,000 viewers (model)", 0, throttled)


def at_most(what: str, goal: float, value: float, unit: str = "") -> Verdict:
    wanted = f"≤ {figure(goal)}{unit}" if goal else "0"
    return Verdict(what, wanted, figure(value) + unit, value <= goal)


def _at_least(what: str, goal: float, value: float, unit: str = "") -> Verdict:
    return Verdict(what, f"≥ {figure(goal)}{unit}", figure(value) + unit, value >= goal)
