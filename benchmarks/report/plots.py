"""The plots in docs/images."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.built import BASELINES, Run
from benchmarks.counting import RATES, STANDARD
from benchmarks.goals import Counting
from benchmarks.lost_updates import METHODS, NAIVE, POOLS, PUBLISHED, PUBLISHED_UPDATES, Cell
from benchmarks.report.markdown import figure
from benchmarks.report.tables import function_name
from benchmarks.rivals import GROUPED, MARKER, OURS, RECIPE

_OURS, _OTHER = "#1565c0", "#9e9e9e"


def counting(figures: Counting, path: Path) -> None:
    plot, (speed, cost) = _panels(2)
    rivals = (RECIPE, MARKER, GROUPED, OURS)
    _bars(speed, {method: figures.records_per_second[method] for method in rivals}, OURS)
    speed.set(title="Records a second")
    for method, colour, style in (
        (MARKER, _OTHER, ":"),
        (GROUPED, _OTHER, "--"),
        (OURS, _OURS, "-"),
    ):
        units = [figures.work[load][method].write_units for load in RATES.values()]
        cost.plot(list(RATES), units, style, marker="o", color=colour, label=method)
    least = figures.work[STANDARD][OURS].write_units
    cost.annotate(figure(least), (max(RATES), least), (-8, 8), textcoords="offset points")
    cost.set(title="Write units to count a vote", xlabel="Votes a second", xscale="log", ylim=0)
    cost.set_xticks(list(RATES), [f"{rate:,}" for rate in RATES])
    cost.legend(frameon=False)
    _save(plot, path)


def cold_starts(runs: dict[str, Run], path: Path) -> None:
    plot, (axes,) = _panels(1)
    starts = {function_name(name): run.seconds * 1000 for name, run in runs.items()}
    ours = [function_name(name) for name in runs if name not in BASELINES]
    _bars(axes, dict(sorted(starts.items(), key=lambda start: start[1])), *ours)
    axes.set(title="From process start to first answer, ms")
    _save(plot, path)


def lost_updates(cells: list[Cell], path: Path) -> None:
    plot, (row, corner) = _panels(2)
    naive = {cell.pool: cell.kept[0] for cell in cells if (cell.method, cell.workers) == (NAIVE, 1)}
    row.plot(POOLS, PUBLISHED[1], "o--", color=_OTHER, label="as published, on AWS")
    row.plot(POOLS, [naive[pool] for pool in POOLS], "o-", color=_OURS, label="on the emulator")
    row.set(title=f"Updates kept: {NAIVE}, 1 worker", xlabel="Threads", xscale="log", ylim=0)
    row.set_xticks(POOLS, map(str, POOLS))
    row.minorticks_off()
    row.legend(frameon=False)
    busiest = max((cell.workers, cell.pool) for cell in cells)
    kept = {c.method: 100 * c.kept[0] / c.updates for c in cells if (c.workers, c.pool) == busiest}
    published = {
        f"{NAIVE}, published": 100
        * PUBLISHED[busiest[0]][POOLS.index(busiest[1])]
        / PUBLISHED_UPDATES
    }
    _bars(corner, {**published, **kept}, *METHODS)
    corner.set(title="% kept: {} workers of {} threads".format(*busiest))
    _save(plot, path)


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    plot = Figure(figsize=(9, 3.2), layout="constrained")
    panels = [plot.add_subplot(1, count, n + 1) for n in range(count)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return plot, panels


def _bars(axes: Axes, values: dict[str, float], *ours: str) -> None:
    colours = [_OURS if name in ours else _OTHER for name in values]
    bars = axes.barh(list(values), list(values.values()), color=colours)
    axes.bar_label(bars, [figure(value) for value in values.values()], padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.2)
    axes.xaxis.set_visible(False)
    axes.spines["bottom"].set_visible(False)


def _save(plot: Figure, path: Path) -> None:
    plot.savefig(path, dpi=110, metadata={"Software": None})
