"""Judges a run from its journal alone. It imports nothing of the product's, and counts for itself.

A voter's ballot is a register. Its last value must be one that could have been written last, and
the final result and the live counters must each be the sum of those values.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tests.simulator.journal import Journal, Points, PollLog, Vote, VoterLog

_NEVER = float("-inf")


@dataclass(frozen=True)
class Allowances:
    linger_seconds: float  # how long after it ended an unanswered vote may still land
    skew_seconds: float


@dataclass
class Verdict:
    complaints: list[str] = field(default_factory=list)
    lost: int = 0
    counted_twice: int = 0


@dataclass(frozen=True)
class _Write:
    points: Points
    began: float
    over: float  # it cannot take effect after this
    certain: bool


def audit(journal: Journal, allowances: Allowances) -> Verdict:
    verdict = Verdict(list(journal.server_errors))
    for name, poll in journal.polls.items():
        found = list(_audit_poll(poll, allowances, verdict))
        verdict.complaints += (f"Poll {name}: {complaint}" for complaint in found)
    for garbage in journal.garbage:
        if garbage not in journal.garbage_reported:
            verdict.complaints.append(f"No dead letter holds the whole of {garbage[:20]!r}.")
    return verdict


def _audit_poll(poll: PollLog, allowances: Allowances, verdict: Verdict) -> Iterator[str]:
    withdrawn = {entry["id"] for entry in poll.entries if entry["withdrawn"]}
    ballots = []
    for code, voter in poll.voters.items():
        ballot = _last_ballot(voter, withdrawn, allowances)
        if ballot is None:
            verdict.lost += 1
            shown = voter.read_back and voter.read_back.body
            yield f"{code} reads back {shown}, which was not their last ballot."
        ballots.append(ballot or {})
        for complaint in _unfair_votes(voter, poll.closed_at, allowances):
            yield f"{code}: {complaint}"

    standing = [entry["id"] for entry in poll.entries if not entry["withdrawn"]]
    expected = _sum(ballots, standing)
    final = poll.results[-1].body
    if not final["final"]:
        yield "it never became final."
    if any(r.accepted and r.body["final"] and r.body != final for r in poll.results):
        yield "its final result changed."
    for what, figures in (
        ("the final result", _figures_in_results(final)),
        ("the live count", _figures_in_counters(poll.counters, standing)),
    ):
        short, over = expected - figures, figures - expected
        verdict.lost += _votes_among(short)
        verdict.counted_twice += _votes_among(over)
        if short or over:
            yield f"{what} lacks {dict(short)} and has {dict(over)} too many."


def _last_ballot(voter: VoterLog, withdrawn: set[int], allowances: Allowances) -> Points | None:
    """What the voter read back, in full. None if no order of their requests explains it."""
    seen = voter.read_back
    if seen is None:
        return {}
    if seen.status == 403:
        return {} if any(not void.refused for void in voter.voids) else None
    if any(void.accepted for void in voter.voids):
        return None
    shown: Points = {}
    shown_withdrawn: set[int] = set()
    if seen.accepted:
        given = seen.body.get("points") or dict.fromkeys(seen.body.get("choices", []), 1)
        shown = {int(entry): points for entry, points in given.items()}
        shown_withdrawn = set(seen.body["withdrawn"])
    writes = list(_writes(voter, allowances))
    latest_began = max(write.began for write in writes if write.certain)
    for write in writes:
        kept = {entry: n for entry, n in write.points.items() if entry not in withdrawn}
        same = kept == shown and write.points.keys() & withdrawn == shown_withdrawn
        if same and write.over >= latest_began:
            return write.points
    return None


def _writes(voter: VoterLog, allowances: Allowances) -> Iterator[_Write]:
    yield _Write({}, _NEVER, _NEVER, certain=True)
    for edit in voter.edits:
        yield _Write(edit.points, edit.at, edit.at, certain=True)
    for vote in voter.votes:
        answer = vote.answer
        if answer.accepted:
            # With no version to go by, `If-Match: *` is put in order by the servers' clocks.
            slack = allowances.skew_seconds if vote.if_match == "*" else 0
            yield _Write(vote.points, answer.sent_at, answer.ended_at + slack, certain=True)
        elif answer.unknown:
            over = answer.ended_at + allowances.linger_seconds
            yield _Write(vote.points, answer.sent_at, over, certain=False)


def _unfair_votes(
    voter: VoterLog, closed_at: float | None, allowances: Allowances
) -> Iterator[str]:
    """Accepted votes that overwrote something unseen, or changed a ballot after the close."""
    if voter.edits:
        return

    def is_repeat(vote: Vote) -> bool:
        others = (other for other in voter.votes if other is not vote and not other.answer.refused)
        return any(other.points == vote.points for other in others)

    by_version: dict[int, Points] = {}
    for vote in voter.votes:
        if vote.answer.accepted:
            version = vote.answer.body["version"]
            if by_version.setdefault(version, vote.points) != vote.points:
                yield f"two different ballots were both accepted as version {version}."
            follows = vote.if_match == "*" or version == int(vote.if_match or 0) + 1
            if not (follows or is_repeat(vote)):
                yield f"If-Match {vote.if_match} was accepted as version {version}."
            late = closed_at and vote.answer.sent_at > closed_at + allowances.skew_seconds
            if late and not is_repeat(vote):
                yield "a new ballot was accepted after the close was answered."


def _sum(ballots: list[Points], entries: list[int]) -> Counter[str]:
    figures = Counter(ballots=sum(1 for ballot in ballots if ballot))
    for entry in entries:
        figures[f"votes for {entry}"] = sum(entry in ballot for ballot in ballots)
        figures[f"points for {entry}"] = sum(ballot.get(entry, 0) for ballot in ballots)
    return figures


def _figures_in_results(results: dict[str, Any]) -> Counter[str]:
    figures = Counter(ballots=results["ballots"])
    for entry in results["entries"]:
        for kind in ("votes", "points"):
            figures[f"{kind} for {entry['id']}"] = entry[kind]
    return figures


def _figures_in_counters(counters: dict[str, Any], entries: list[int]) -> Counter[str]:
    figures = Counter(ballots=counters["ballots"])
    for entry in entries:
        for kind in ("votes", "points"):
            figures[f"{kind} for {entry}"] = counters[kind].get(str(entry), 0)
    return figures


def _votes_among(figures: Counter[str]) -> int:
    """At least 1 if any figure is off, even if only points or the number of ballots are."""
    votes = sum(amount for name, amount in figures.items() if name.startswith("votes"))
    return max(votes, int(bool(figures)))
