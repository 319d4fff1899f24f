import pytest

from tests.simulator.auditor import Allowances, audit
from tests.simulator.journal import Answer, Journal, PollLog, Vote, VoterLog


def vote(entry, status, at, version=1, if_match=None):
    return Vote({entry: 1}, if_match, Answer(status, {"version": version}, at, at + 1))


def complaints(votes, stored, **voter):
    """For one voter, whose stored ballot the product has counted faithfully."""
    read_back = Answer(200, {"choices": [stored], "withdrawn": []}, 99, 99)
    rows = [{"id": stored, "votes": 1, "points": 1}]
    poll = PollLog(
        voters={"code": VoterLog(votes, read_back=read_back, **voter)},
        closed_at=50,
        results=[Answer(200, {"final": True, "ballots": 1, "entries": rows}, 99, 99)],
        entries=[{"id": id, "withdrawn": False} for id in (1, 2)],
        counters={"ballots": 1, "votes": {str(stored): 1}, "points": {str(stored): 1}},
    )
    return " ".join(audit(Journal({"poll": poll}), Allowances(5, 0)).complaints)


@pytest.mark.parametrize("stored", [1, 2])
def test_a_vote_of_unknown_outcome_may_count_or_not(stored):
    assert complaints([vote(1, 201, 0), vote(2, 503, 10)], stored) == ""


@pytest.mark.parametrize(
    ("votes", "stored", "naming"),
    [
        ([vote(1, 201, 0), vote(2, 412, 10)], 2, "not their last ballot"),
        ([vote(1, 201, 0), vote(2, 200, 10, 2, "1")], 1, "not their last ballot"),
        ([vote(1, 503, 0), vote(2, 201, 10)], 1, "not their last ballot"),
        ([vote(1, 201, 0), vote(2, 200, 10, 2)], 2, "If-Match None was accepted"),
        ([vote(1, 201, 0), vote(2, 201, 0)], 2, "both accepted as version 1"),
        ([vote(1, 201, 60)], 1, "after the close"),
    ],
)
def test_a_broken_promise_is_named(votes, stored, naming):
    assert naming in complaints(votes, stored)


def test_a_voided_ballot_must_not_count():
    assert complaints([vote(1, 201, 0)], 1, voids=[Answer(200, {}, 5, 6)])
