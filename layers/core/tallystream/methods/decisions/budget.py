"""Spending an amount on entries that each have a cost."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from tallystream import money
from tallystream.methods.decisions import equal_shares
from tallystream.methods.decisions.base import (
    MOST_ENTRIES,
    BaseDecision,
    BaseOutcome,
    Candidate,
    Pulse,
    Tie,
    WeightedBallots,
    in_lot_order,
    levels,
    no_pulse,
    sum_points,
)
from tallystream.money import Money

Method = Literal["greedy", "greedy_stop", "equal_shares"]
Reason = Literal["no_votes", "below_minimum", "does_not_fit", "after_stop", "supporters_short"]


class Funded(Struct, frozen=True):
    id: int
    cost: Money
    points: int


class Lost(Funded, frozen=True):
    reason: Reason
    # With does_not_fit, what remained at its turn. With supporters_short, what they still had.
    left: Money | None = None


class BudgetOutcome(BaseOutcome, frozen=True, tag="budget"):
    method: Method
    amount: Money
    min_points: int
    spent: Money
    winners: list[int]
    by_lot: bool
    ties: list[Tie]
    funded: list[Funded]
    lost: list[Lost]
    voter_share: Money | None  # Equal Shares: what each voter could spend in the end
    searched: bool  # Equal Shares: that share was too far off to be reached in steps of 1


class _Allocation(Struct):
    """What a method found, with money in mills."""

    points: dict[int, int]
    winners: list[int] = []
    refusals: dict[int, tuple[Reason, int | None]] = {}
    ties: list[Tie] = []
    voter_share: int | None = None
    searched: bool = False


class Budget(BaseDecision, frozen=True, tag="budget"):
    needs_costs: ClassVar[bool] = True

    amount: Money
    # Without it, an entry needs one point. 0 lets the greedy methods fund what nobody chose.
    min_points: Annotated[int, Meta(ge=0, le=10**15)] | None = None
    method: Method = "greedy"

    def __post_init__(self) -> None:
        money.check(self.amount, "amount")

    @property
    def most_entries(self) -> int:
        return 250 if self.method == "equal_shares" else MOST_ENTRIES

    @property
    def needs_ballots(self) -> bool:
        return self.method == "equal_shares"

    def fits_the_steward(self, distinct_ballots: int, picks: int) -> bool:
        return self.method != "equal_shares" or picks <= equal_shares.MOST_PICKS

    def decide(
        self,
        entries: Sequence[Candidate],
        ballots: WeightedBallots,
        lot: Sequence[int],
        pulse: Pulse = no_pulse,
    ) -> BudgetOutcome:
        priced = {e.id: money.to_mills(e.cost) for e in entries if e.cost is not None}
        costs = {entry: priced[entry] for entry in in_lot_order(entries, lot)}
        if self.method == "equal_shares":
            found = self._share_equally(costs, ballots, pulse)
        else:
            found = self._go_down(costs, ballots)
        points, winners = found.points, set(found.winners)

        def lost(entry: int) -> Lost:
            unsupported: Reason = "below_minimum" if points[entry] else "no_votes"
            reason, left = found.refusals.get(entry, (unsupported, None))
            return Lost(entry, _money(costs[entry]), points[entry], reason, _money_or_none(left))

        return BudgetOutcome(
            self.method,
            _money(money.to_mills(self.amount)),
            self.min_points or 0,
            _money(sum(costs[entry] for entry in winners)),
            found.winners,
            bool(found.ties),
            found.ties,
            [Funded(entry, _money(costs[entry]), points[entry]) for entry in found.winners],
            [lost(entry) for level in levels(points) for entry in level if entry not in winners],
            _money_or_none(found.voter_share),
            found.searched,
        )

    def _eligible(self, points: dict[int, int]) -> dict[int, int]:
        least = 1 if self.min_points is None else self.min_points
        return {entry: given for entry, given in points.items() if given >= least}

    def _go_down(self, costs: dict[int, int], ballots: WeightedBallots) -> _Allocation:
        found = _Allocation(sum_points(costs, ballots))
        left, stopped = money.to_mills(self.amount), False
        for level in levels(self._eligible(found.points)):
            fitting = [] if stopped else [entry for entry in level if costs[entry] <= left]
            contenders = level if self.method == "greedy_stop" else fitting
            if fitting and sum(costs[entry] for entry in contenders) > left:
                found.ties.append(contenders)
            for entry in level:
                if stopped:
                    found.refusals[entry] = "after_stop", None
                elif costs[entry] <= left:
                    found.winners.append(entry)
                    left -= costs[entry]
                else:
                    found.refusals[entry] = "does_not_fit", left
                    stopped = self.method == "greedy_stop"
        return found

    def _share_equally(
        self, costs: dict[int, int], ballots: WeightedBallots, pulse: Pulse
    ) -> _Allocation:
        electorate = equal_shares.Electorate(list(costs), ballots, pulse)
        eligible = self._eligible(electorate.approvals)
        contenders = {entry: costs[entry] for entry, approvals in eligible.items() if approvals}
        shares = equal_shares.with_add1(electorate, contenders, money.to_mills(self.amount))
        return _Allocation(
            electorate.approvals,
            shares.winners,
            {entry: ("supporters_short", left) for entry, left in shares.supporters_left.items()},
            shares.ties,
            shares.voter_share,
            shares.searched,
        )


_money = money.from_mills


def _money_or_none(mills: int | None) -> Money | None:
    return None if mills is None else _money(mills)
