"""The entries with the most points take the seats."""

from collections.abc import Sequence

from tallystream.methods.decisions.base import (
    BaseDecision,
    BaseOutcome,
    Candidate,
    Pulse,
    Seats,
    Tie,
    WeightedBallots,
    in_lot_order,
    levels,
    no_pulse,
    sum_points,
)


class TopOutcome(BaseOutcome, frozen=True, tag="top"):
    seats: int
    winners: list[int]
    by_lot: bool
    ties: list[Tie]


class Top(BaseDecision, frozen=True, tag="top"):
    seats: Seats = 1

    def decide(
        self,
        entries: Sequence[Candidate],
        ballots: WeightedBallots,
        lot: Sequence[int],
        pulse: Pulse = no_pulse,
    ) -> TopOutcome:
        points = sum_points(in_lot_order(entries, lot), ballots)
        winners: list[int] = []
        ties = []
        for level in levels(points):
            vacancies = self.seats - len(winners)
            if not (vacancies and points[level[0]]):
                break
            if len(level) > vacancies:
                ties.append(level)
            winners += level[:vacancies]
        return TopOutcome(self.seats, winners, bool(ties), ties)
