"""What `make bench` measures, in parts that can each run alone."""

from pathlib import Path

from msgspec import Struct

from benchmarks import cold, counting, crowd, faults, junk, lag, real_ballots, serving
from benchmarks.built import Build, Run
from benchmarks.counting import LOADS, STANDARD
from benchmarks.rig import Rig
from benchmarks.rivals import GROUPED, MARKER, METHODS, OURS
from tally.cost.measured import Answer
from tally.cost.units import Work
from tally.output import note
from tally.rehearsal.run import Report


class Counting(Struct, frozen=True):
    records_per_second: dict[str, float]  # by method, on full batches
    leads: dict[str, counting.Lead]  # by load
    work: dict[str, dict[str, Work]]  # a vote, by load and method
    miscounts: dict[str, dict[str, int]]
    largest_batch: Run


class Serving(Struct, frozen=True):
    warm_votes: dict[str, serving.WarmVote]  # by load
    viewing: serving.Viewing
    answers: dict[str, Answer]
    idle_round: Work
    top_ten_bytes: int
    junk_reads: dict[str, junk.Reads]
    at_the_edge: dict[str, crowd.Route]
    without_collapsing: dict[str, crowd.Route]
    rehearsal: Report


def measure_counting(rig: Rig, build: Build, data: Path | None) -> Counting:
    if not data:
        note("Skipping the real ballots: pass DATA=folder, with Pabulib's .pb files in it.")
    note("Throughput")
    speeds, leads, work = counting.records_per_second(rig), counting.leads(rig), {}
    for name, load in (LOADS | (real_ballots.loads(data) if data else {})).items():
        note(f"Capacity units: {name}")
        methods = METHODS if name == STANDARD else (MARKER, GROUPED, OURS)
        work[name] = counting.work_per_vote(rig, load, methods)
    note("Faults and memory")
    miscounts = {method: faults.miscounts(rig, method) for method in METHODS}
    miscounts[f"{OURS}, several questions"] = faults.miscounts(rig, OURS, faults.WEIGHTED_LOAD)
    return Counting(speeds, leads, work, miscounts, cold.largest_batch(rig, build))


def measure_serving(rig: Rig) -> Serving:
    note("Voters and viewers")
    votes = {name: serving.warm_vote(rig, LOADS[name]) for name in (STANDARD, counting.WEIGHTED)}
    replies, answers = serving.visiting(rig)
    viewing, idle_round = serving.viewing(rig), serving.idle_round(rig)
    top_ten, junk_reads = serving.top_ten_bytes(rig), junk.reads(rig)
    note("A crowd at the edge")
    at_the_edge = crowd.model(crowd.Scene(), replies)
    uncollapsed = crowd.model(crowd.Scene(forwards_cookies=True), replies)
    note("From a vote to the results")
    return Serving(
        votes,
        viewing,
        answers,
        idle_round,
        top_ten,
        junk_reads,
        at_the_edge,
        uncollapsed,
        lag.rehearsal(),
    )
