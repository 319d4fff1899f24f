"""Participatory-budgeting votes in Pabulib's .pb format, with their published answers.

It shares nothing with the reader of `tally count`, so that each can check the other.
"""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Election:
    rule: dict[str, Any]
    titles: list[str]  # entry ids follow this order, from 1
    ballots: list[dict[str, Any]]  # request bodies
    published: dict[int, tuple[int, int]]  # votes and points, by entry id
    costs: list[str] = field(default_factory=list)
    decision: dict[str, Any] | None = None
    winners: set[int] | None = None  # if the file names them
    labels: list[str] = field(default_factory=list)  # the file's own ids


_METHODS = {
    "greedy": "greedy",
    "greedy-threshold": "greedy",
    "greedy-no-skip": "greedy_stop",
    "equalshares/add1": "equal_shares",
}
_LIMITS = {"min_length": "min_choices", "max_length": "max_choices", "max_sum_cost": "max_cost"}


def read(path: Path) -> Election:
    sections: dict[str, list[list[str]]] = {}
    ballots: list[dict[str, Any]]
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.reader(file, delimiter=";"):
            if len(row) == 1:
                rows = sections.setdefault(row[0], [])
            else:
                rows.append(row)
    meta = dict(sections["META"][1:])
    projects, votes = (
        [dict(zip(sections[name][0], row, strict=True)) for row in sections[name][1:]]
        for name in ("PROJECTS", "VOTES")
    )
    ids = {project["project_id"]: id for id, project in enumerate(projects, start=1)}
    choices = [[ids[project] for project in vote["vote"].split(",")] for vote in votes]
    limits = {name: int(meta[key]) for key, name in _LIMITS.items() if key in meta}
    if meta["vote_type"] == "ordinal":
        rule = {"kind": "ranked", **limits}
        ballots = [{"ranking": chosen} for chosen in choices]
    elif meta["vote_type"] in ("approval", "choose-1"):
        rule = {"kind": "approval", **limits}
        ballots = [{"choices": chosen} for chosen in choices]
    else:
        rule = {"kind": "points", "max_total": int(meta["max_sum_points"])}
        ballots = [
            {
                "points": dict(
                    zip(map(str, chosen), map(int, vote["points"].split(",")), strict=True)
                )
            }
            for chosen, vote in zip(choices, votes, strict=True)
        ]
    published = {
        ids[p["project_id"]]: (int(p["votes"]), int(p.get("score", p["votes"]))) for p in projects
    }
    decision = None
    if method := _METHODS.get(meta["rule"]):
        least = int(meta.get("min_project_score_threshold", 0))
        decision = {
            "kind": "budget",
            "amount": meta["budget"],
            "method": method,
            "min_points": least,
        }
    winners = {ids[p["project_id"]] for p in projects if p.get("selected") == "1"}
    titles = [project.get("name") or project["project_id"] for project in projects]
    costs = [project["cost"] for project in projects]
    return Election(rule, titles, ballots, published, costs, decision, winners or None, list(ids))
