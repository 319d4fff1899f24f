"""What must hold of every election, tried on small ones, where ties and exact fits are common."""

import random
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import msgspec
import pytest

from tallystream.methods.decisions import (
    Budget,
    Candidate,
    Majority,
    Outcome,
    Stv,
    Top,
    equal_shares,
)
from tests.methods import textbook

SEEDS = range(300)
WITHDRAWN = 99


class Election:
    def __init__(self, seed, most_entries=6):
        self.random = chance = random.Random(seed)
        ids = list(range(1, chance.randint(1, most_entries) + 1))
        unit = chance.choice([Decimal(1), Decimal(1), Decimal("0.125"), Decimal(3)])
        self.entries = [Candidate(id, chance.randint(0, 12) * unit) for id in ids]
        self.amount = chance.randint(0, 30) * unit
        self.seats = chance.randint(1, 4)
        self.lot = chance.sample(ids, len(ids))
        self.ballots = [self._ballot([*ids, WITHDRAWN]) for _ in range(chance.randint(0, 9))]

    def _ballot(self, ids):
        picks = self.random.sample(ids, self.random.randint(1, len(ids)))
        scores = [(entry, len(ids) - place) for place, entry in enumerate(picks)]
        if self.seats % 2:
            scores = [(entry, 1) for entry in picks]
        return scores, self.random.choice([1, 1, 1, 2, 3, 7])

    def decision(self, name):
        if name in ("top", "stv"):
            return (Top if name == "top" else Stv)(self.seats)
        return (
            Majority("2/3", self.seats) if name == "majority" else Budget(self.amount, None, name)
        )

    def decide(self, name, ballots=None, lot=None):
        ballots = iter(self.ballots if ballots is None else ballots)
        return self.decision(name).decide(self.entries, ballots, lot or self.lot)

    def papers(self):
        return [[e for e, _ in scores] for scores, weight in self.ballots for _ in range(weight)]


BUDGETS = ["greedy", "greedy_stop", "equal_shares"]
every_method = pytest.mark.parametrize("method", ["top", "stv", "majority", *BUDGETS])


@pytest.mark.parametrize("method", BUDGETS)
def test_a_budget_is_never_exceeded_and_every_entry_is_accounted_for(method):
    for election in map(Election, SEEDS):
        outcome = election.decide(method)
        costs = {entry.id: entry.cost for entry in election.entries}
        assert outcome.spent == sum(costs[id] for id in outcome.winners) <= election.amount
        assert sorted(entry.id for entry in outcome.funded + outcome.lost) == sorted(costs)
        assert all(lost.left < lost.cost for lost in outcome.lost if lost.left is not None)


def test_stv_conserves_votes_at_every_stage():
    for election in map(Election, SEEDS):
        outcome, before = election.decide("stv"), None
        for number, stage in enumerate(outcome.stages):
            assert sum(stage.tallies.values()) + stage.exhausted + stage.rounding == outcome.valid
            assert 0 <= stage.rounding <= number * outcome.valid * Decimal("0.00001")
            for entry in stage.tallies.keys() - {stage.entry} if before else ():
                assert stage.tallies[entry] == before[entry] + stage.transfers.get(entry, 0)
            before = stage.tallies
        if outcome.valid:
            assert len(outcome.winners) == min(election.seats, len(election.entries))


@every_method
def test_the_order_of_ballots_never_matters(method):
    for election in map(Election, SEEDS):
        shuffled = election.random.sample(election.ballots, len(election.ballots))
        assert election.decide(method, shuffled) == election.decide(method)


@every_method
def test_a_weight_equals_that_many_ballots(method):
    for election in map(Election, SEEDS):
        singly = [(scores, 1) for scores, weight in election.ballots for _ in range(weight)]
        assert election.decide(method, singly) == election.decide(method)


@pytest.mark.parametrize("method", ["top", "stv", *BUDGETS])
def test_an_outcome_that_owes_nothing_to_the_lot_is_the_same_under_every_lot(method):
    by_lot = 0
    for election in (Election(seed, most_entries=4) for seed in SEEDS):
        outcome = election.decide(method)
        by_lot += outcome.by_lot
        for lot in permutations(election.lot) if not outcome.by_lot else ():
            assert set(election.decide(method, lot=lot).winners) == set(outcome.winners)
    assert 0 < by_lot < len(SEEDS) / 2


@every_method
def test_an_outcome_survives_json(method):
    encode = msgspec.json.Encoder(decimal_format="number").encode
    for election in map(Election, SEEDS[:50]):
        outcome = election.decide(method)
        assert msgspec.json.decode(encode(outcome), type=Outcome) == outcome


def test_stv_agrees_with_a_count_by_hand():
    for election in map(Election, SEEDS):
        outcome = election.decide("stv")
        winners, stages = textbook.scottish_stv(election.lot, election.papers(), election.seats)
        assert set(outcome.winners) == winners
        assert [stage.tallies for stage in outcome.stages] == stages


@pytest.mark.parametrize("bits", [0, equal_shares._BUDGET_BITS])
def test_equal_shares_agrees_with_fractions_however_coarse_its_units(bits, monkeypatch):
    monkeypatch.setattr(equal_shares, "_BUDGET_BITS", bits)
    for election in map(Election, SEEDS):
        costs = {id: Fraction(election.entries[id - 1].cost) for id in election.lot}
        voters = [set(paper) for paper in election.papers()]
        expected = textbook.equal_shares_add1(costs, voters, Fraction(election.amount))
        assert election.decide("equal_shares").winners == expected
