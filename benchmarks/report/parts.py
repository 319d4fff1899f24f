"""The parts of the benchmarks that run on the rig, by the names of their files in results/."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from benchmarks.built import Run
from benchmarks.goals import Counting, Serving
from benchmarks.lost_updates import Cell
from benchmarks.report import tables, verdicts
from benchmarks.wide.run import Pass


class Part(NamedTuple):
    figures: Any  # their type
    verdicts: Callable[[Any], Iterable[verdicts.Verdict]]
    tables: Callable[[Any], dict[str, str]]


PARTS = {
    "counting": Part(Counting, verdicts.of_counting, tables.of_counting),
    "serving": Part(Serving, verdicts.of_serving, tables.of_serving),
    "cold": Part(dict[str, Run], verdicts.of_cold, tables.of_cold),
    "wide": Part(list[Pass], verdicts.of_wide, tables.of_wide),
    "lost-updates": Part(list[Cell], verdicts.of_lost_updates, tables.of_lost_updates),
}
