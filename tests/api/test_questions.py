"""Several questions under one ballot, and the terms that entries stand on."""

import pytest

from tests.support.site import ok, refused

QUESTIONS = [
    {"id": "chair", "title": "Chair", "rule": {"kind": "ranked"}, "decision": {"kind": "stv"}},
    {"id": "board", "title": "Board", "rule": {"kind": "ranked"}},
    {"id": "dues", "title": "Raise the dues", "rule": {"kind": "motion"}},
]
PEOPLE = [{"title": "A"}, {"title": "B"}, {"title": "C", "questions": ["board"]}]


@pytest.fixture
def poll(world):
    return world.site.poll(PEOPLE, questions=QUESTIONS)


def test_one_write_answers_every_question_and_each_is_counted_by_its_rule(world, poll):
    whole = {"chair": {"ranking": [2, 1]}, "board": {"ranking": [3, 1]}, "dues": {"motion": "for"}}
    ok(poll.voter().put({"answers": {"dues": {"motion": "against"}}}), 201)
    voter = poll.voter()
    world.calls.clear()
    assert ok(voter.put({"answers": whole}), 201)["answers"] == whole
    assert world.calls == ["update_item"]
    world.count()
    assert (poll.points(), poll.points(question="board")) == ({2: 1}, {3: 3, 1: 2})
    dues = poll.results(question="dues")
    assert (dues["entries"], dues["motion"]) == ([], {"for": 1, "against": 1, "abstain": 0})
    assert [poll.results(question=q["id"])["ballots"] for q in QUESTIONS] == [1, 1, 2]
    assert ok(poll.public("/turnout"))["ballots"] == 2
    recount = ok(poll.get("/recount", question="board"))
    assert recount["ballots"]["points"] == recount["counters"]["points"] == {"1": 2, "3": 3}
    ok(voter.put({"answers": {}}, 1))
    world.count()
    assert (poll.points(question="board"), ok(poll.public("/turnout"))["ballots"]) == ({}, 1)


def test_a_first_place_is_worth_the_same_on_ballots_from_before_and_after_a_new_entry(world):
    poll = world.site.poll(2, rule={"kind": "ranked"})
    ok(poll.voter().put({"ranking": [1, 2]}), 201)
    ok(poll.post("/entries", {"title": "Late"}), 201)
    ok(poll.voter().put({"ranking": [2, 1]}), 201)
    world.count()
    assert poll.points() == {1: 5, 2: 5}


@pytest.mark.parametrize(
    ("body", "code", "question"),
    [
        ({"answers": {"chair": {"ranking": [3]}}}, "entry_unknown", "chair"),
        ({"answers": {"board": {"choices": [1]}}}, "wrong_answer_kind", "board"),
        ({"answers": {"dues": {"choices": [1]}}}, "wrong_answer_kind", "dues"),
        ({"answers": {"other": {"motion": "for"}}}, "question_unknown", "other"),
        ({"answers": {"dues": {"motion": "maybe"}}}, "field_invalid", "dues"),
        ({"answers": {"board": {"ranking": [9999]}}}, "field_invalid", "board"),
        ({"answers": {"board": [1]}}, "field_invalid", "board"),
        ({"ranking": [1]}, "wrong_answer_kind", ""),
    ],
)
def test_a_ballot_against_a_rule_is_refused_and_names_the_question(poll, body, code, question):
    problem = refused(poll.voter().put(body), 422, code)
    assert problem.get("question", "") == question
    assert question in problem["detail"]


def test_withdrawing_entry_1_leaves_a_vote_for_a_motion_alone(poll):
    ok(poll.patch("/entries/1", {"withdrawn": True}))
    ballot = ok(poll.voter().put({"answers": {"dues": {"motion": "for"}}}), 201)
    assert (ballot["answers"], ballot["withdrawn"]) == ({"dues": {"motion": "for"}}, [])


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"decision": {"kind": "stv"}}, "decision_misfit"),
        ({"rule": {"kind": "motion"}, "decision": {"kind": "top"}}, "decision_misfit"),
        ({"questions": [{"id": "a", "decision": {"kind": "majority"}}]}, "decision_misfit"),
        ({"questions": [{"id": "a"}, {"id": "a"}]}, "field_invalid"),
        ({"questions": [{"id": "a"}], "rule": {"kind": "single"}}, "field_invalid"),
        ({"questions": [{"id": f"q{n}"} for n in range(31)]}, "field_too_long"),
        ({"rule": {"kind": "ranked", "min_choices": 3, "max_choices": 2}}, "field_invalid"),
        ({"rule": {"kind": "approval", "max_cost": -1}}, "field_invalid"),
        ({"language": "tlh"}, "field_invalid"),
        ({"challenge": True}, "field_invalid"),
    ],
)
def test_a_poll_that_could_not_be_decided_is_refused_when_it_is_set_up(small, settings, code):
    refused(
        small.site.organiser.post("/api/polls", json={"id": "a", "title": "A"} | settings),
        422,
        code,
    )


def test_a_budget_needs_every_entrys_cost(small):
    budget = {"decision": {"kind": "budget", "amount": 100}}
    later = small.site.poll(opens_at=small.after(600))
    refused(later.patch("", budget), 422, "cost_required")
    poll = small.site.poll([{"title": "T", "cost": "12.50"}], **budget)
    assert ok(poll.public("/entries/1"))["cost"] == 12.5
    refused(poll.post("/entries", {"title": "T"}), 422, "cost_required")
    refused(poll.patch("/entries/1", {"cost": None}), 422, "cost_required")
    for cost in (-1, 0.0001, 1e13, "NaN", True, "1." + "0" * 999, "0e999999"):
        assert refused(poll.patch("/entries/1", {"cost": cost}), 422)["field"] == "cost"


def test_an_entry_stands_only_in_questions_that_have_entries(poll):
    for named in ("dues", "other"):
        refused(poll.post("/entries", {"title": "T", "questions": [named]}), 422, named)


@pytest.mark.parametrize("change", [{"cost": 11}, {"questions": ["b"]}, {"excluded_group": "red"}])
def test_once_voting_has_begun_no_edit_makes_a_cast_ballot_invalid(small, change):
    questions = [{"id": "a", "rule": {"kind": "approval", "max_cost": 10}}, {"id": "b"}]
    empty, begun = (
        small.site.poll([{"title": "T", "cost": 10}], questions=questions) for _ in "12"
    )
    ok(empty.patch("/entries/1", change))
    ok(begun.voter().put({"answers": {"a": {"choices": [1]}}}), 201)
    refused(begun.patch("/entries/1", change), 409, "poll_has_ballots")
    ok(begun.patch("/entries/1", {"cost": 9}))


def test_the_widest_ballot_that_a_poll_allows_is_counted_in_one_transaction(world):
    questions = [{"id": f"q{n}", "rule": {"kind": "approval"}} for n in range(11)]
    poll = world.site.poll(9 * 64, questions=questions)
    refused(poll.post("/entries", {"title": "A tenth block"}), 422, "limit_reached")
    answers = {q["id"]: {"choices": list(range(1, 9 * 64, 64))} for q in questions}
    ok(poll.voter().put({"answers": answers}), 201)
    records = world.records()
    world.calls.clear()
    assert world.aggregate(records) == []
    assert world.calls.count("transact_write_items") == 1
    assert len(poll.points(question="q10")) == 9
