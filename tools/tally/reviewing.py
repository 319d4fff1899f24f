"""An open poll's ballots by network: when they came, and what they do to the ranking."""

from collections import Counter, defaultdict
from datetime import datetime

import click

from tally.client import Client
from tally.describing import View, question_of
from tally.output import counted, local_time, note, print_table, say

_BLOCKS = "▁▂▃▄▅▆▇█"
_SPARK_COLUMNS = 20
_BAR_COLUMNS = 40
_SHORT_NAME = 8
_ENTRIES_SHOWN = 10


def read(api: Client, poll: str) -> View:
    """A page of the API covers a part of the ballots, so a network can be on several."""
    parts: dict[str, list[View]] = defaultdict(list)
    ballots = 0
    for page in api.pages(f"/api/polls/{poll}/networks"):
        ballots += page["ballots"]
        for part in page["networks"]:
            parts[part["network"]].append(part)
    networks = sorted(map(_joined, parts.values()), key=lambda network: -network["ballots"])
    return {"networks": networks, "ballots": ballots, "applying": page["applying"]}


def _joined(parts: list[View]) -> View:
    series: Counter[str] = Counter()
    effects: dict[str, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for part in parts:
        series.update({sample["at"]: sample["ballots"] for sample in part["series"]})
        for question, entries in (part["effect"] or {}).items():
            sums = effects[question]
            for entry in entries:
                sums[entry["id"]].update(votes=entry["votes"], points=entry["points"])
    times = [part[end] for part in parts for end in ("first_at", "last_at") if part[end]]
    effect = {q: [{"id": id, **sums} for id, sums in by_id.items()] for q, by_id in effects.items()}
    return parts[-1] | {
        "ballots": sum(part["ballots"] for part in parts),
        "first_at": min(times, key=_time, default=None),
        "last_at": max(times, key=_time, default=None),
        "series": [{"at": at, "ballots": series[at]} for at in sorted(series, key=_time)],
        "effect": effect or None,
    }


def named(review: View, start: str) -> View:
    found: list[View] = [n for n in review["networks"] if start and n["network"].startswith(start)]
    if len(found) != 1:
        how_many = "Several networks start" if found else "No listed network starts"
        raise click.ClickException(f"{how_many} with {start!r}. See `tally networks list`.")
    return found[0]


def print_networks(review: View, top: int) -> None:
    shown = [n for place, n in enumerate(review["networks"]) if place < top or n["set_aside"]]
    times = [_time(sample["at"]) for network in shown for sample in network["series"]]
    if not times:
        return note("There are no ballots yet.")
    start, end = min(times), max(times)
    rows = (
        (
            network["network"][:_SHORT_NAME],
            network["ballots"],
            f"{network['ballots'] / (review['ballots'] or 1):.0%}",
            _spark(network["series"], start, end),
            network["set_aside"],
        )
        for network in shown
    )
    print_table(("network", "ballots", "share", "when", "set aside"), rows)
    note(f"{counted(review['ballots'], 'ballot')}, from {local_time(start)} to {local_time(end)}.")
    return note("The count is still catching up with a change.") if review["applying"] else None


def print_series(network: View) -> None:
    most = max((sample["ballots"] for sample in network["series"]), default=1)
    print_table(
        ("from", "ballots", ""),
        (
            (_time(s["at"]), s["ballots"], "█" * -(-_BAR_COLUMNS * s["ballots"] // most))
            for s in network["series"]
        ),
    )


def print_effect(api: Client, poll_id: str, wanted: str | None, network: View) -> None:
    path = f"/api/polls/{poll_id}"
    question = question_of(api.json("GET", path), wanted)["id"]
    if network["effect"] is None:
        return note("What these ballots chose is not shown: they are too few, or it is sealed.")
    added = Counter({e["id"]: e["points"] for e in network["effect"].get(question, ())})
    results = api.json("GET", f"{path}/results", params={"question": question})
    if motion := results.get("motion"):
        titles, now = dict(enumerate(motion, 1)), dict(enumerate(motion.values(), 1))
    else:
        titles = {entry["id"]: entry["title"] for entry in api.every(f"{path}/entries")}
        now = {entry["id"]: entry["points"] for entry in results["entries"]}
    sign = 1 if network["set_aside"] else -1
    other = {entry: max(0, points + sign * added[entry]) for entry, points in now.items()}
    counting, without = (other, now) if network["set_aside"] else (now, other)
    ranks, ranks_without = _ranks(counting), _ranks(without)
    leaders = {entry for order in (ranks, ranks_without) for entry in [*order][:_ENTRIES_SHOWN]}
    if len(added) >= _ENTRIES_SHOWN:
        note("This allows only for the entries that the network adds most to.")
    say()
    return print_table(
        ("id", "title", "with", "rank", "without", "rank without"),
        (
            (entry, titles[entry], counting[entry], rank, without[entry], ranks_without[entry])
            for entry, rank in ranks.items()
            if entry in leaders
        ),
    )


def _ranks(points: dict[int, int]) -> dict[int, int]:
    """Best first. Equals share a rank."""
    first_with: dict[int, int] = {}
    ordered = sorted(points, key=lambda entry: (-points[entry], entry))
    return {entry: first_with.setdefault(points[entry], n) for n, entry in enumerate(ordered, 1)}


def _spark(series: list[View], start: datetime, end: datetime) -> str:
    """All networks share the time axis. Each is scaled to its own busiest moment."""
    columns = [0] * _SPARK_COLUMNS
    for sample in series:
        along = (_time(sample["at"]) - start) / (end - start) if end > start else 0
        columns[round(along * (_SPARK_COLUMNS - 1))] += sample["ballots"]
    most = max(columns)
    return "".join(_BLOCKS[(n * len(_BLOCKS) - 1) // most] if n else "·" for n in columns)


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)
