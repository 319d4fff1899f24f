"""Final results, outcomes and live counters, against a count of the auditor's own ballots."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from tests.simulator.auditor import archives
from tests.simulator.auditor.boxes import Ballot, Boxes
from tests.simulator.auditor.decisions import decide
from tests.simulator.auditor.rules import MOTIONS, exact, flaws, form_of, scores, standing
from tests.simulator.auditor.timeline import Timeline
from tests.simulator.journal import Json, Person, PollLog, Snapshot

Cast = list[tuple[Person, Ballot]]


def ranked(rows: list[Json]) -> list[Json]:
    def rank(row: Json) -> int:
        return 1 + sum(other["points"] > row["points"] for other in rows)

    return sorted(({**row, "rank": rank(row)} for row in rows), key=lambda r: (r["rank"], r["id"]))


def judge(log: PollLog, timeline: Timeline, boxes: Boxes, figures: Counter[str]) -> Iterator[str]:
    judged: dict[str, Snapshot] = {}
    for seen in timeline.snapshots:
        if not seen.certificate:
            continue
        first = judged.setdefault(seen.box, seen)
        assert first.certificate
        if first is seen:
            figures["final results"] += 1
            yield from _judge_final(seen, list(boxes.counted(seen)), figures)
        elif seen.certificate.results != first.certificate.results:
            yield f"its final result changed: {seen.cause}"
        if seen in (first, timeline.snapshots[-1]):
            yield from archives.judge(first, seen, boxes, log)
    last = timeline.snapshots[-1]
    if last.poll and not last.certificate:
        yield "it never became final."
    for question in last.poll.get("questions", ()):
        counters, expected = log.counters[question["id"]], _sum(last, question, boxes.counted(last))
        found = Counter(ballots=counters["ballots"])
        for kind in ("votes", "points"):
            found.update({f"{kind} for {id}": n for id, n in counters[kind].items()})
        yield from _compare(f"the live count of {question['id']}", found, expected, figures)


def _judge_final(seen: Snapshot, cast: Cast, figures: Counter[str]) -> Iterator[str]:
    assert seen.certificate
    for person, ballot in cast:
        broken = flaws(ballot.answers, seen, person) - {"entry_withdrawn"}
        if ballot.answers and person.access not in ("paper", seen.poll["access"]):
            broken.add("its access")
        if broken and not ballot.by_hand:
            yield f"the final result breaks its own terms, {sorted(broken)}: {ballot.cast_by}"
    for question in seen.poll["questions"]:
        id, results = question["id"], seen.certificate.results[question["id"]]
        rows, entries = results["entries"], standing(seen, question)
        found = Counter(ballots=results["ballots"])
        for row in rows:
            found.update({f"{kind} for {row['id']}": row[kind] for kind in ("votes", "points")})
        names = {"ballots", *(f"{kind} for {n}" for n in entries for kind in ("votes", "points"))}
        for number, stance in enumerate(MOTIONS if form_of(question) == "motion" else (), 1):
            found[f"points for {number}"] = results["motion"][stance]
            names.add(f"points for {number}")
        expected = Counter(
            {k: n for k, n in _sum(seen, question, iter(cast)).items() if k in names}
        )
        yield from _compare(f"the final result of {id}", found, expected, figures)
        if rows != ranked(rows) or sorted(row["id"] for row in rows) != entries:
            yield f"the final result of {id} does not rank its standing entries in order."
        on_paper = sum(ballot.on_paper and id in ballot.answers for _, ballot in cast)
        if results.get("paper", 0) != on_paper:
            yield f"the final result of {id} does not say that {on_paper} ballots were on paper."
        yield from _judge_outcome(seen, question, cast, figures)


def _judge_outcome(
    seen: Snapshot, question: Json, cast: Cast, figures: Counter[str]
) -> Iterator[str]:
    assert seen.certificate
    id, decision = question["id"], question["decision"]
    stated, expected = seen.certificate.results[id]["outcome"], None
    if decision:
        figures[f"outcomes of kind {decision['kind']}"] += 1
        seed = archives.lines_of(seen)[0]["lot_seed"]
        if sha256(seed.encode()).hexdigest() != seen.poll["lot_sha256"]:
            yield "its lot is not the one that was fixed before the opening."
        lot = sorted(
            standing(seen, question), key=lambda n: sha256(f"{seed}:{id}:{n}".encode()).digest()
        )
        costs = {entry: exact(seen.entries[entry]["cost"]) for entry in lot}
        papers = [
            scores(ballot.answers[id], question, seen)
            for person, ballot in cast
            if id in ballot.answers
            for _ in range(person.weight)
        ]
        expected = decide(decision, costs, papers)
        stated = stated and {
            n: sorted(stated[n]) if n == "winners" else stated[n] for n in expected
        }
    if stated != expected:
        yield f"the outcome of {id} is {stated}, and {decision} gives {expected}."


def _sum(seen: Snapshot, question: Json, cast: Iterator[tuple[Person, Ballot]]) -> Counter[str]:
    figures: Counter[str] = Counter()
    for person, ballot in cast:
        if answer := ballot.answers.get(question["id"]):
            figures["ballots"] += 1
            for entry, points in scores(answer, question, seen):
                figures[f"votes for {entry}"] += points > 0
                figures[f"points for {entry}"] += points * person.weight
    return figures


def _compare(
    what: str, found: Counter[str], expected: Counter[str], figures: Counter[str]
) -> Iterator[str]:
    short, over = expected - found, found - expected
    figures["votes lost"] += _votes_among(short)
    figures["votes counted twice"] += _votes_among(over)
    if short or over:
        yield f"{what} lacks {dict(short)} and has {dict(over)} too many."


def _votes_among(figures: Counter[str]) -> int:
    """At least 1 if any figure is off, even if only points or the number of ballots are."""
    votes = sum(amount for name, amount in figures.items() if name.startswith("votes"))
    return max(votes, int(bool(figures)))
