"""A motion passes with enough votes for it, if enough voters took part."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

from tallystream.methods.decisions.base import (
    BaseDecision,
    BaseOutcome,
    Candidate,
    Pulse,
    WeightedBallots,
    no_pulse,
    sum_points,
)

FOR, AGAINST, ABSTAIN = 1, 2, 3

Share = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,5}/[1-9][0-9]{0,5}$")]
Reason = Literal["no_quorum", "too_few_for"]


class MajorityOutcome(BaseOutcome, frozen=True, tag="majority"):
    passed: bool
    reason: Reason | None
    in_favour: int = field(name="for")
    against: int
    abstain: int
    needed: int  # the fewest votes for that pass it, of this many for and against
    share: str | None
    quorum: int
    by_lot: bool = False  # never: a tied motion falls


class Majority(BaseDecision, frozen=True, tag="majority"):
    rule_kinds: ClassVar[frozenset[str]] = frozenset({"motion"})

    share: Share | None = None
    quorum: Annotated[int, Meta(ge=0, le=10**12)] | None = None

    def __post_init__(self) -> None:
        if self._needed(10**6) > 10**6:
            raise ValueError("share cannot be more than the whole")

    def decide(
        self,
        entries: Sequence[Candidate],
        ballots: WeightedBallots,
        lot: Sequence[int],
        pulse: Pulse = no_pulse,
    ) -> MajorityOutcome:
        in_favour, against, abstain = sum_points((FOR, AGAINST, ABSTAIN), ballots).values()
        needed, quorum = self._needed(in_favour + against), self.quorum or 0
        reason: Reason | None = None
        if in_favour + against + abstain < quorum:
            reason = "no_quorum"
        elif in_favour < needed:
            reason = "too_few_for"
        return MajorityOutcome(
            not reason, reason, in_favour, against, abstain, needed, self.share, quorum
        )

    def _needed(self, votes: int) -> int:
        if not self.share:
            return votes // 2 + 1
        part, whole = map(int, self.share.split("/"))
        return max(1, -(-votes * part // whole))
