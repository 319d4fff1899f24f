import random
from collections import Counter

import pytest

from tests.support import bulk
from tests.support.faults import client_error, failing, overtaken_by, reply_lost, throttled
from tests.support.site import ok


def test_changed_and_withdrawn_votes_count_right(world):
    poll = world.site.poll()
    steady, fickle, leaving = (poll.voter() for _ in range(3))
    for voter in (steady, fickle, leaving):
        voter.choose(1)
    world.count()
    fickle.choose(2, version=1)
    fickle.choose(3, version=2)
    leaving.choose(version=1)
    world.count()
    assert (poll.votes(), poll.results()["ballots"]) == ({1: 1, 3: 1}, 2)


@pytest.mark.parametrize("seed", range(3))
def test_every_batch_twice_recut_and_shuffled_changes_no_count(world, seed):
    seeded = random.Random(seed)
    poll = world.site.poll(200, rule={"kind": "points"}, lanes=4)
    voters, last = [poll.voter() for _ in range(25)], {}
    for _ in range(100):
        voter = seeded.choice(voters)
        last[voter] = {
            e: seeded.randint(1, 9) for e in seeded.sample(range(1, 201), seeded.randint(0, 4))
        }
        assert voter.put({"points": last[voter]}, "*").is_success
        world.clock.sleep(seeded.random() / 5)
    deliveries = world.records() * 2
    seeded.shuffle(deliveries)
    while deliveries:
        cut = seeded.randint(1, 30)
        assert world.aggregate(deliveries[:cut]) == []
        del deliveries[:cut]
    results = poll.results()
    assert results["ballots"] == sum(map(bool, last.values()))
    assert poll.votes() == Counter(entry for points in last.values() for entry in points)
    points = {entry["id"]: entry["points"] for entry in results["entries"] if entry["points"]}
    assert points == sum(map(Counter, last.values()), Counter())


def test_a_thousand_records_from_a_few_seconds_take_two_calls(world):
    poll = world.site.poll(20)
    bulk.cast(world, poll, [{n % 20 + 1: 1} for n in range(1000)])
    records = world.records()
    world.calls.clear()
    assert (len(records), world.aggregate(records)) == (1000, [])
    assert world.calls == ["batch_get_item", "transact_write_items"]
    assert poll.votes() == dict.fromkeys(range(1, 21), 50)


def test_a_backlog_of_wide_ballots_is_cut_to_fit_transactions(world):
    poll = world.site.poll(5000, rule={"kind": "points"})
    wide = dict.fromkeys(range(1, 5001, 5), 1_000_000)
    dense = dict.fromkeys(range(1, 1001), 2)
    bulk.cast(world, poll, [wide, dense, *[{5000: 1}] * 150, wide], seconds_apart=1)
    world.count()
    assert poll.votes() == Counter([*wide, *wide, *dense, *[5000] * 150])


def test_a_count_is_never_shown_below_zero(world):
    poll = world.site.poll()
    voter = poll.voter()
    voter.choose(1)
    voter.choose(version=1)
    world.aggregate(world.records()[1:])
    assert (poll.votes(), poll.results()["ballots"]) == ({}, 0)


def unprocessed(send, request):
    return {"Responses": {}, "UnprocessedKeys": request["RequestItems"]}


CONFLICT = client_error("TransactionCanceledException", reasons=["None", "TransactionConflict"])


@pytest.mark.parametrize(
    ("operation", "fault"),
    [
        ("transact_write_items", reply_lost()),
        ("transact_write_items", failing(CONFLICT)),
        ("transact_write_items", failing(client_error("InternalServerError", 500))),
        ("batch_get_item", throttled),
        ("batch_get_item", unprocessed),
    ],
)
def test_a_passing_fault_is_ridden_out_within_the_invocation(world, operation, fault):
    poll = world.site.poll(lanes=1)
    bulk.cast(world, poll, [{1: 1}] * 3)
    records = world.records()
    world.aggregate(records[:1])
    world.faults[operation] = [fault]
    assert world.aggregate(records) == []
    assert (world.faults[operation], poll.votes()) == ([], {1: 3})


@pytest.mark.parametrize("page_exists", [False, True])
def test_two_consumers_that_read_the_same_page_count_once(world, page_exists):
    poll = world.site.poll(lanes=1)
    bulk.cast(world, poll, [{1: 1}] * 4)
    records = world.records()
    world.aggregate(records[:page_exists])
    world.faults["transact_write_items"] = [overtaken_by(lambda: world.aggregate(records[:3]))]
    assert world.aggregate(records) == []
    assert poll.votes() == {1: 4}


def test_the_lowest_unfinished_record_is_reported_and_other_polls_are_counted(world):
    first, second = world.site.poll(), world.site.poll()
    for poll in (first, second, second, first):
        poll.voter().choose(1)
    records = world.records()
    for record, number in zip(records, ["8", "9", "10", "11"], strict=True):
        record["dynamodb"]["SequenceNumber"] = number
    world.faults["transact_write_items"] = [lambda send, _: send(), *[throttled] * 6]
    assert world.aggregate(records) == [{"itemIdentifier": "9"}]
    assert world.aggregate(records[1:]) == []
    assert (first.votes(), second.votes()) == ({1: 2}, {1: 2})


def test_a_cleared_rehearsal_counts_for_nothing_however_late_its_records_come(world):
    poll = world.site.poll(closes_at=world.after(3600))
    closes_at = ok(poll.get())["closes_at"]
    poll.voter().choose(1)
    late = world.records()
    assert poll.post("/clear", {"confirm": "yes"}, "*").status_code == 422
    cleared = ok(poll.clear())
    assert (cleared["state"], cleared["closes_at"]) == ("open", closes_at)
    ok(poll.voter().choose(2), 201)
    world.settle()
    world.aggregate(late)
    world.count()
    assert (poll.votes(), len(world.items(prefix="BALLOT#"))) == ({2: 1}, 1)
    assert len(world.items("TallyTable", "COUNTER#")) == 1
