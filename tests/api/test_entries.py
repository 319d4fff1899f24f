from tests.support.site import ok, refused


def test_long_content_is_on_the_entry_and_only_its_start_in_the_list(small):
    poll = small.site.poll(0)
    sent = {"title": "T", "owner": "O", "content": "😀" * 50_000, "category": "C", "ref": "r"}
    created = ok(poll.post("/entries", sent), 201)
    assert created.items() >= (sent | {"id": 1, "version": 1}).items()
    assert ok(poll.public("/entries/1")) == created
    (listed,) = ok(poll.public("/entries"))["entries"]
    assert ("content" not in listed, len(listed["summary"])) == (True, 200)
    assert ok(poll.patch("/entries/1", {"title": "U"}))["content"] == sent["content"]
    ok(poll.patch("/entries/1", {"content": None}))
    assert ok(poll.public("/entries/1"))["content"] is None


def test_a_full_catalog_is_listed_in_order_and_takes_no_more(world):
    poll = world.site.poll(5000)
    refused(poll.post("/entries", {"title": "One more"}), 422, "5000")
    ids, query = [], {}
    while (page := ok(poll.public("/entries", **query)))["next"]:
        ids += [entry["id"] for entry in page["entries"]]
        query = {"cursor": page["next"]}
    assert ids + [entry["id"] for entry in page["entries"]] == list(range(1, 5001))


def test_entries_are_listed_by_owner(small):
    poll = small.site.poll(0)
    for owner in ("Team A", "Team B", "Team A", "é" * 500):
        poll.post("/entries", {"title": "T", "owner": owner})
    poll.patch("/entries/1", {"owner": "Team B"})

    def ids(owner):
        return [entry["id"] for entry in ok(poll.public("/entries", owner=owner))["entries"]]

    assert (ids("Team A"), ids("Team B"), ids("é" * 500), ids("Nobody")) == ([3], [1, 2], [4], [])


def test_a_ref_belongs_to_one_entry_at_a_time(small):
    poll = small.site.poll(1)
    ok(poll.post("/entries", {"title": "T", "ref": "a"}), 201)
    refused(poll.post("/entries", {"title": "U", "ref": "a"}), 409, "entry 2")
    refused(poll.patch("/entries/1", {"ref": "a"}), 409, "entry 2")
    ok(poll.patch("/entries/2", {"ref": "b"}))
    ok(poll.patch("/entries/1", {"ref": "a"}))


def test_an_import_sent_again_adds_nothing_and_a_dry_run_writes_nothing(small):
    poll = small.site.poll(0)
    rows = [{"title": "Same", "ref": "a"}, {"title": "Same", "import_key": "k"}]
    new = [{"id": 1, "created": True}, {"id": 2, "created": True}]
    assert ok(poll.post("/imports", {"entries": rows, "dry_run": True}))["entries"] == new
    assert ok(poll.post("/imports", {"entries": rows}))["entries"] == new
    again = ok(poll.post("/imports", {"entries": rows}))["entries"]
    assert again == [placed | {"created": False} for placed in new]
    refused(poll.post("/imports", {"entries": [rows[0], rows[0]]}), 422, "repeats")


def test_the_largest_import_fits_one_transaction(world):
    rows = [{"title": "T", "owner": "O", "content": "x" * 30_000, "ref": str(n)} for n in range(32)]
    assert len(ok(world.site.poll(0).post("/imports", {"entries": rows}))["entries"]) == 32


def test_renaming_keeps_votes_and_withdrawing_frees_picks(world):
    poll = world.site.poll(rule={"kind": "approval", "max_choices": 2})
    voter = poll.voter()
    voter.choose(1, 2)
    poll.patch("/entries/1", {"title": "Renamed"})
    poll.patch("/entries/2", {"withdrawn": True})
    world.count()
    assert [(e["id"], e["votes"]) for e in poll.results()["entries"]] == [(1, 1), (3, 0)]
    ballot = ok(voter.get())
    assert (ballot["choices"], ballot["withdrawn"]) == ([1], [2])
    refused(poll.voter().choose(2), 422, "withdrawn")
    ok(voter.choose(1, 3, version=1))


def listed_ids(poll, **query):
    """Through every page."""
    page = ok(poll.public("/entries", **query))
    ids = [entry["id"] for entry in page["entries"]]
    return ids + (listed_ids(poll, **query | {"cursor": page["next"]}) if page["next"] else [])


def test_lists_filter_and_sort_and_page(world):
    entries = [
        {"title": "A", "category": "Parks", "ref": "a"},
        {"title": "B", "category": "Roads", "questions": ["south"]},
        {"title": "C", "category": "Parks", "questions": ["north"]},
        {"title": "D", "category": "Parks"},
    ]
    questions = [{"id": id, "title": id, "rule": {"kind": "approval"}} for id in ("north", "south")]
    poll = world.site.poll(entries, questions=questions)
    for north in ([3, 4], [3]):
        ok(
            poll.voter().put({"answers": {"north": {"choices": north}, "south": {"choices": [2]}}}),
            201,
        )
    world.count()
    for limit in (1, 1000):
        assert listed_ids(poll, limit=limit, category="Parks") == [1, 3, 4]
        assert listed_ids(poll, limit=limit, ref="a") == [1]
        assert listed_ids(poll, limit=limit, sort="newest", question="south") == [4, 2, 1]
        assert listed_ids(poll, limit=limit, sort="votes", category="Parks") == [3, 4, 1]
        assert listed_ids(poll, limit=limit, sort="votes", question="south") == [2, 1, 4]
    assert listed_ids(poll, ref="null") == []
    refused(poll.public("/entries", question="west"), 404, "question_unknown")
    refused(poll.public("/entries", sort="best"), 422, "field_invalid")


def test_a_new_entry_does_not_shift_the_pages_of_the_newest(small):
    poll = small.site.poll(3)
    cursor = ok(poll.public("/entries", sort="newest", limit=1))["next"]
    ok(poll.post("/entries", {"title": "Late"}), 201)
    assert listed_ids(poll, sort="newest", cursor=cursor) == [2, 1]


def test_only_those_who_may_see_counts_may_sort_by_them(small):
    hidden, sealed = small.site.poll(results="organiser"), small.site.poll(results="sealed")
    refused(hidden.public("/entries", sort="votes"), 403, "results_hidden")
    assert "s-maxage" not in hidden.get("/entries", sort="votes").headers.get("cache-control", "")
    ok(hidden.get("/entries", sort="votes"))
    refused(sealed.get("/entries", sort="votes"), 403, "results_sealed")


def test_a_page_of_long_entries_fits_in_lambdas_answer(world):
    long = {"title": "😀" * 500, "owner": "😀" * 500, "photo": "https://" + "é" * 1900}
    poll, ids, query = world.site.poll([long] * 400), [], {}
    for _ in range(2):
        answer = poll.public("/entries", **query)
        assert len(answer.content) < 2_100_000
        ids += [entry["id"] for entry in answer.json()["entries"]]
        query = {"cursor": answer.json()["next"]}
    assert ids == list(range(1, 401))
