import pytest

from tests.support.faults import overtaken_by, reply_lost
from tests.support.site import ok, refused

APPROVAL = {"kind": "approval"}


def test_one_pick_is_added_and_removed_by_id_or_ref_and_a_repeat_changes_nothing(small):
    voter = small.site.poll([{"title": "A"}, {"title": "B", "ref": "b/2 é"}], rule=APPROVAL).voter()
    assert ok(voter.toggle("DELETE", 1))["choices"] == []
    steps = [("PUT", 1, {}), ("PUT", "", {"ref": "b/2 é"}), ("DELETE", 1, {})]
    for version, (method, entry, query) in enumerate(steps, start=1):
        ballot = ok(voter.toggle(method, entry, **query))
        assert (ok(voter.toggle(method, entry, **query)), ballot["version"]) == (ballot, version)
    assert ballot["choices"] == [2]
    refused(voter.toggle("PUT", ref="none"), 404, "entry_not_found")
    refused(voter.toggle("PUT", 3), 422, "entry_unknown")


def test_a_pick_keeps_the_rule_and_leaves_other_questions_alone(small):
    questions = [
        {"id": "m", "rule": {"kind": "motion"}},
        {"id": "a", "rule": APPROVAL | {"max_choices": 1}},
    ]
    poll = small.site.poll(questions=questions)
    voter = poll.voter()
    ok(voter.put({"answers": {"m": {"motion": "for"}}}), 201)
    assert ok(voter.toggle("PUT", 1, question="a"))["answers"] == {
        "m": {"motion": "for"},
        "a": {"choices": [1]},
    }
    refused(voter.toggle("PUT", 2, question="a"), 422, "too_many_choices")
    refused(voter.toggle("PUT", 2), 422, "wrong_answer_kind")
    ok(poll.post("/close"))
    ok(voter.toggle("PUT", 1, question="a"))
    refused(voter.toggle("DELETE", 1, question="a"), 409, "poll_closed")


def test_a_withdrawn_pick_stays_until_its_room_is_needed(small):
    poll = small.site.poll(rule=APPROVAL | {"max_choices": 2})
    voter = poll.voter()
    ok(voter.toggle("PUT", 1))
    ok(poll.patch("/entries/1", {"withdrawn": True}))
    refused(poll.voter().toggle("PUT", 1), 422, "entry_withdrawn")
    assert [ok(voter.toggle("PUT", entry))["withdrawn"] for entry in (2, 3)] == [[1], []]


@pytest.mark.parametrize("race", [overtaken_by, reply_lost])
def test_a_pick_that_loses_a_race_or_its_reply_loses_nothing(small, race):
    voter = small.site.poll(rule=APPROVAL).voter()
    ok(voter.toggle("PUT", 1))
    small.faults["update_item"] = [race(lambda: ok(voter.toggle("PUT", 2)))]
    assert ok(voter.toggle("PUT", 3))["choices"] == [1, 2, 3]


def test_another_sign_in_cannot_test_a_secret_ballot_pick_by_pick(small):
    poll = small.site.poll(access="code", rule=APPROVAL)
    (code,) = poll.codes(1)
    voter, spy = poll.voter(code=code), poll.voter(code=code)
    ok(voter.toggle("PUT", 1))
    for method in ("PUT", "DELETE"):
        for entry in (1, 2):
            refused(spy.toggle(method, entry), 409, "ballot_secret")
    assert ok(voter.get())["version"] == 1
