"""Rewrites what follows from benchmarks/results: tables, plots and `tally estimate`'s units."""

import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from benchmarks import saved
from benchmarks.report import costs, markdown, plots, verdicts
from benchmarks.report.parts import PARTS
from benchmarks.report.verdicts import Verdict
from benchmarks.saved import Saved
from tally.cost import measured

_RESULTS = Path(__file__).parents[1] / "results"
_DOCS = Path(__file__).parents[2] / "docs"
_PLACE = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_SELF_JUDGED = ("pages", "methods", "roll")


class _Judged(Struct, frozen=True):
    """The results of a benchmark that runs without the rig, and holds itself to its goals."""

    goals: list[Verdict]
    method: str
    tables: dict[str, list[dict[str, Any]]]


def rewrite() -> None:
    runs = {name: _read(name, Saved[part.figures]) for name, part in PARTS.items()}  # type: ignore[name-defined]
    counting, serving, cold = (runs[name].figures for name in ("counting", "serving", "cold"))
    judged = [v for name, part in PARTS.items() for v in part.verdicts(runs[name].figures)]
    judged += costs.verdicts(counting, serving)
    texts = costs.tables(counting, serving, cold)
    for name, part in PARTS.items():
        texts |= part.tables(runs[name].figures)
    for name in _SELF_JUDGED:
        results = _read(name, _Judged)
        judged += results.goals
        texts[f"bench-{name}"] = _text_of(results)
    texts["goals"] = verdicts.table(judged)
    texts["runs"] = markdown.table(
        ("Part", "Day", "Machine", "Load average before it"),
        ((name, *msgspec.structs.astuple(run.setting)) for name, run in runs.items()),
        left=3,
    )
    for page in (_DOCS / "benchmarks.md", _RESULTS / "README.md"):
        filled = _PLACE.sub(lambda m: f"{m[1]}\n{texts[m[2]]}\n\n{m[3]}", page.read_text("utf-8"))
        page.write_text(filled, "utf-8")
    plots.counting(counting, _DOCS / "images/counting.png")
    plots.cold_starts(cold, _DOCS / "images/cold-starts.png")
    plots.lost_updates(runs["lost-updates"].figures, _DOCS / "images/lost-updates.png")
    saved.write(measured.FILE, costs.measured(counting, serving))


def _text_of(results: _Judged) -> str:
    tables = (
        f"### {title}\n\n{markdown.table(list(rows[0]), (list(row.values()) for row in rows))}"
        for title, rows in results.tables.items()
        if rows
    )
    return "\n\n".join([results.method, *tables])


def _read(name: str, type: Any) -> Any:
    return msgspec.json.decode((_RESULTS / f"{name}.json").read_bytes(), type=type)
