"""The single transferable vote, as the Scottish Local Government Elections Order 2007 counts it.

Votes are whole numbers of hundred-thousandths, so that the Order's five decimals are exact.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import ClassVar, Literal

from msgspec import Struct

from tallystream.methods.decisions.base import (
    BaseDecision,
    BaseOutcome,
    Candidate,
    Pulse,
    Seats,
    Tie,
    WeightedBallots,
    in_lot_order,
    no_pulse,
)

ONE_VOTE = 100_000
_BYTES_PER_BALLOT = 120  # beside one for each preference
_MOST_BYTES = 330_000_000

Action = Literal["first_preferences", "surplus", "exclusion"]
TieBreak = Literal["earlier_stage", "lot"]
# Papers of one value: for the preferences that they have left, how many there are. A candidate is
# one byte, its place in the lot, so that 500,000 long rankings fit in memory.
_Parcel = dict[bytes, int]


class Stage(Struct, frozen=True):
    action: Action
    entry: int | None  # whose surplus is passed on, or who is excluded
    tie_break: TieBreak | None  # how that entry was chosen among equals
    transfers: dict[int, Decimal]  # what each candidate gained
    tallies: dict[int, Decimal]  # of all who are not excluded, at the end of the stage
    exhausted: Decimal  # so far, on papers with no preference left
    rounding: Decimal  # so far, lost by cutting values to five decimals
    elected: list[int]


class StvOutcome(BaseOutcome, frozen=True, tag="stv"):
    seats: int
    winners: list[int]
    by_lot: bool
    ties: list[Tie]
    valid: int
    quota: int
    stages: list[Stage]


class Stv(BaseDecision, frozen=True, tag="stv"):
    rule_kinds: ClassVar[frozenset[str]] = frozenset({"ranked"})
    first_preferences: ClassVar[bool] = True

    seats: Seats = 1

    @property
    def most_entries(self) -> int:
        return 200

    @property
    def needs_ballots(self) -> bool:
        return True

    def fits_the_steward(self, distinct_ballots: int, picks: int) -> bool:
        return distinct_ballots * _BYTES_PER_BALLOT + picks <= _MOST_BYTES

    def decide(
        self,
        entries: Sequence[Candidate],
        ballots: WeightedBallots,
        lot: Sequence[int],
        pulse: Pulse = no_pulse,
    ) -> StvOutcome:
        return _Count(in_lot_order(entries, lot), ballots, self.seats).run(pulse)


class _Count:
    def __init__(self, ids: list[int], ballots: WeightedBallots, seats: int) -> None:
        self.ids, self.seats = ids, seats
        first_parcels = _sort_by_first_preference(ids, ballots)
        self.parcels = [{ONE_VOTE: parcel} for parcel in first_parcels]
        self.votes = [sum(parcel.values()) * ONE_VOTE for parcel in first_parcels]
        self.valid = sum(self.votes) // ONE_VOTE
        self.quota = (self.valid // (seats + 1) + 1) * ONE_VOTE
        self.continuing = list(range(len(ids)))
        self.elected: list[int] = []
        self.exhausted = 0
        self.history: list[list[int]] = []
        self.stages: list[Stage] = []
        self.ties: list[Tie] = []

    def run(self, pulse: Pulse) -> StvOutcome:
        if self.valid:
            self._end_stage("first_preferences", None, None)
        while self.valid and self.continuing and len(self.elected) < self.seats:
            pulse()
            if over_quota := [c for c in self.elected if self.votes[c] > self.quota]:
                self._transfer_surplus(*self._choose(over_quota, max))
            else:
                self._exclude(*self._choose(self.continuing, min))
        winners = [self.ids[candidate] for candidate in self.elected]
        quota = self.quota // ONE_VOTE
        return StvOutcome(
            self.seats, winners, bool(self.ties), self.ties, self.valid, quota, self.stages
        )

    def _choose(
        self, among: list[int], extreme: Callable[[Iterable[int]], int]
    ) -> tuple[int, TieBreak | None]:
        """Equals are told apart by the latest stage at which they differed, and then by lot."""
        for stages_back, votes in enumerate(reversed(self.history)):
            mark = extreme(votes[candidate] for candidate in among)
            among = sorted(candidate for candidate in among if votes[candidate] == mark)
            if len(among) == 1:
                return among[0], "earlier_stage" if stages_back else None
        # The order among candidates who have no votes and must all go decides nothing.
        others = len(self.elected) + len(self.continuing) - len(among)
        if self.votes[among[0]] or others < self.seats:
            self.ties.append([self.ids[candidate] for candidate in among])
        return among[0] if extreme is max else among[-1], "lot"

    def _transfer_surplus(self, candidate: int, tie_break: TieBreak | None) -> None:
        total = self.votes[candidate]
        self._pass_on(candidate, total - self.quota, total)
        self.votes[candidate] = self.quota
        self._end_stage("surplus", candidate, tie_break)

    def _exclude(self, candidate: int, tie_break: TieBreak | None) -> None:
        self.continuing.remove(candidate)
        self._pass_on(candidate, 1, 1)
        self.votes[candidate] = 0
        self._end_stage("exclusion", candidate, tie_break)

    def _pass_on(self, candidate: int, part: int, whole: int) -> None:
        """Moves every paper to its next continuing preference, at part/whole of its value."""
        out_of_the_count = bytes(set(range(len(self.ids))).difference(self.continuing))
        held = self.parcels[candidate]
        while held:
            value, parcel = held.popitem()
            value = value * part // whole
            moved: defaultdict[int, _Parcel] = defaultdict(dict)
            for preferences, papers in parcel.items():
                if rest := preferences.lstrip(out_of_the_count):
                    target = moved[rest[0]]
                    target[rest] = target.get(rest, 0) + papers
                else:
                    self.exhausted += papers * value
            for receiver, arrived in moved.items():
                self.votes[receiver] += sum(arrived.values()) * value
                target = self.parcels[receiver].setdefault(value, arrived)
                if target is not arrived:
                    for preferences, papers in arrived.items():
                        target[preferences] = target.get(preferences, 0) + papers

    def _end_stage(self, action: Action, source: int | None, tie_break: TieBreak | None) -> None:
        votes = self.votes
        before = self.history[-1] if self.history else votes
        gains = {c: votes[c] - before[c] for c in self.continuing if votes[c] > before[c]}
        standing = self.elected + self.continuing
        fill_the_rest = len(standing) <= self.seats
        elected = [c for c in self.continuing if fill_the_rest or votes[c] >= self.quota]
        elected.sort(key=votes.__getitem__, reverse=True)
        self.continuing = [c for c in self.continuing if c not in elected]
        self.elected += elected
        self.history.append(votes.copy())
        self.stages.append(
            Stage(
                action,
                None if source is None else self.ids[source],
                tie_break,
                self._by_id(gains),
                self._by_id({c: votes[c] for c in standing}),
                _decimal(self.exhausted),
                _decimal(self.valid * ONE_VOTE - self.exhausted - sum(votes)),
                [self.ids[candidate] for candidate in elected],
            )
        )

    def _by_id(self, votes: dict[int, int]) -> dict[int, Decimal]:
        return dict(sorted((self.ids[c], _decimal(amount)) for c, amount in votes.items()))


def _sort_by_first_preference(ids: list[int], ballots: WeightedBallots) -> list[_Parcel]:
    place = {entry: index for index, entry in enumerate(ids)}
    parcels: list[_Parcel] = [{} for _ in ids]
    for scores, weight in ballots:
        if preferences := bytes([place[entry] for entry, _ in scores if entry in place]):
            parcel = parcels[preferences[0]]
            parcel[preferences] = parcel.get(preferences, 0) + weight
    return parcels


def _decimal(votes: int) -> Decimal:
    return Decimal(votes) / ONE_VOTE
