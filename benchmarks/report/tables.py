"""The generated tables, by the names that the pages give their places."""

from benchmarks import faults, junk, lost_updates
from benchmarks.built import BARE, RESOLVER, Run
from benchmarks.counting import STANDARD
from benchmarks.goals import Counting, Serving
from benchmarks.lost_updates import CORNERS, NAIVE, POOLS, PUBLISHED, Cell
from benchmarks.report.markdown import TIMES, figure, ratio, table
from benchmarks.rivals import GROUPED, MARKER, OURS
from benchmarks.wide.run import Pass

_BASELINES = {BARE: "bare boto3", RESOLVER: "boto3 with the resolver"}
_SLOWEST = 10


def of_counting(figures: Counting) -> dict[str, str]:
    return {
        "methods": table(
            ("Method", "Records/s", "Calls a vote", "Write units a vote", "Read units a vote"),
            (
                (method, figures.records_per_second[method], w.calls, w.write_units, w.read_units)
                for method, w in figures.work[STANDARD].items()
            ),
        ),
        "leads": table(
            (f"Speed against {GROUPED}", "With the emulator's time", "The handler's CPU alone"),
            ((load, ratio(lead.elapsed), ratio(lead.cpu)) for load, lead in figures.leads.items()),
        ),
        "loads": table(
            ("Write units a vote", MARKER, GROUPED, OURS, f"Read units, {OURS}"),
            (
                (load, *(by[m].write_units for m in (MARKER, GROUPED, OURS)), by[OURS].read_units)
                for load, by in figures.work.items()
            ),
        ),
        "faults": table(
            (f"Miscount in {faults.LOAD.votes} votes", *faults.FAULTS),
            ((method, *by_fault.values()) for method, by_fault in figures.miscounts.items()),
        ),
    }


def of_serving(figures: Serving) -> dict[str, str]:
    return {
        "answers": table(
            ("Request", "Calls", "Read units", "Write units", "CPU ms", "Bytes", "Shared for, s"),
            (
                (
                    f"`{name}`",
                    w.calls,
                    w.read_units,
                    w.write_units,
                    w.cpu_ms,
                    a.bytes,
                    a.shared_seconds,
                )
                for name, a in figures.answers.items()
                for w in [a.work]
            ),
        ),
        "junk": table(
            (f"{junk.REQUESTS:,} requests", "Cache lifetimes", "Reads of the poll", "Other reads"),
            ((kind, r.lifetimes, r.poll_item, r.others) for kind, r in figures.junk_reads.items()),
        ),
        "crowd": table(
            ("Route", "Requests", "Limit", "Busiest second", "429s", "429s without collapsing"),
            (
                (
                    f"`{key}`",
                    r.requests,
                    r.limit,
                    r.peak,
                    r.throttled,
                    figures.without_collapsing[key].throttled,
                )
                for key, r in sorted(figures.at_the_edge.items())
            ),
        ),
    }


def of_cold(starts: dict[str, Run]) -> dict[str, str]:
    rows = (
        (function_name(name), run.seconds * 1e3, run.cpu_seconds * 1e3, run.peak_megabytes)
        for name, run in starts.items()
    )
    return {"cold": table(("Cold start", "ms", "CPU ms", "Peak MB"), rows)}


def of_lost_updates(cells: list[Cell]) -> dict[str, str]:
    by_place = {(cell.method, cell.workers, cell.pool): cell for cell in cells}
    published = f"{NAIVE}, as published, of {lost_updates.PUBLISHED_UPDATES:,}"

    def outcome(cell: Cell) -> str:
        rate = figure(cell.workers * cell.updates / cell.seconds)
        retries = f", {cell.retries:,} retries" if cell.retries else ""
        of = f" of {cell.updates:,}" if cell.updates != cells[0].updates else ""
        return f"**{cell.kept[0]:,}**{of} ({rate}/s{retries})"

    rows = [(m, *(outcome(by_place[m, *c]) for c in CORNERS)) for m in lost_updates.METHODS]
    return {
        "lost-updates": table(
            (f"Kept, of {cells[0].updates:,}", *(f"{w} {TIMES} {pool}" for w, pool in CORNERS)),
            [(published, *(f"**{PUBLISHED[w][POOLS.index(p)]:,}**" for w, p in CORNERS)), *rows],
        )
    }


def of_wide(passes: list[Pass]) -> dict[str, str]:
    usual, large = passes

    def grown(small: float, big: float) -> tuple[float, float, str]:
        return small, big, ratio(big / small)

    def job(name: str, small: Run, big: Run) -> tuple[object, ...]:
        cpu = grown(small.cpu_seconds, big.cpu_seconds)
        return name, small.seconds, big.seconds, *cpu, small.peak_megabytes, big.peak_megabytes

    routes = [
        (f"`{route}`", small.ms, big.ms, *grown(small.cpu_ms, big.cpu_ms))
        for (route, small), big in zip(usual.routes.items(), large.routes.values(), strict=True)
    ]
    missing = [(f"`{route}`", "not measured", *[""] * 4) for route in large.unmeasured_routes]
    every_time = [
        *((name, usual.jobs[name].seconds, run.seconds) for name, run in large.jobs.items()),
        *(
            (f"`{name}`", usual.routes[name].ms / 1e3, t.ms / 1e3)
            for name, t in large.routes.items()
        ),
        *((f"`{name}`", usual.commands[name], s) for name, s in large.commands.items()),
        *((name, usual.pages[name], s) for name, s in large.pages.items()),
    ]
    seconds, cpu = ("Usual s", "Large s"), ("Usual CPU", "Large CPU", "Growth")
    return {
        "jobs": table(
            ("In a new process", *seconds, *cpu, "Usual MB", "Large MB"),
            (job(name, small, large.jobs[name]) for name, small in usual.jobs.items()),
        ),
        "routes": table(("Route", "Usual ms", "Large ms", *cpu), routes + missing),
        "untimed": f"Not timed here: {', '.join(f'`{c}`' for c in large.unmeasured_commands)}.",
        "slowest": table(
            ("The slowest at the large size", *seconds),
            sorted(every_time, key=lambda row: -row[2])[:_SLOWEST],
        ),
        "pages": table(
            ("Page", *seconds, "Growth"),
            ((name, *grown(s, large.pages[name])) for name, s in usual.pages.items()),
        ),
        "commands": table(
            ("Command", *seconds, "Growth"),
            ((name, *grown(s, large.commands[name])) for name, s in usual.commands.items()),
        ),
    }


def function_name(name: str) -> str:
    return _BASELINES.get(name, name.removesuffix("Function").lower())
