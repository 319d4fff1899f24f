import gzip

import pytest

from tests.support.authors import Author
from tests.support.faults import client_error, failing, overtaken_by
from tests.support.photos import uploaded
from tests.support.site import ok, refused

RUDE = {name: f"rude {name}" for name in ("title", "owner", "content", "category", "ref")}


def erase(poll, id=1):
    return poll.site.organiser.delete(f"{poll.path}/entries/{id}")


def all_that_is_stored(world):
    def text(key):
        body = world.aws("s3").get_object(Bucket="filesbucket", Key=key)["Body"].read()
        return (gzip.decompress(body) if key.endswith(".gz") else body).decode("latin-1")

    return repr([world.items(), world.items("TallyTable"), *map(text, world.files())])


@pytest.fixture
def poll(world):
    """Entry 1 was submitted, approved, renamed and given another photo. It leads the vote."""
    poll = world.site.poll(0, submissions=True, decision={"kind": "top", "seats": 1})
    author = Author(poll)
    ok(author.submit(**RUDE, excluded_group="rude group", photo=author.photo()), 201)
    ok(poll.post("/submissions/1/approve"))
    ok(poll.patch("/entries/1", {"title": "rude again", "photo": uploaded(poll.post)}))
    ok(poll.post("/entries", {"title": "Kind"}), 201)
    for choice in (1, 1, 2):
        ok(poll.voter().choose(choice), 201)
    world.count()
    poll.author = author
    return poll


def test_an_erased_entry_leaves_no_word_and_no_photo(world, poll):
    assert "rude" in all_that_is_stored(world)
    for _ in range(2):
        ok(erase(poll), 204)
    assert ("rude" in all_that_is_stored(world), world.files()) == (False, [])
    entry = ok(poll.public("/entries/1"))
    assert (entry["title"], entry["erased"], entry["withdrawn"]) == ("", True, True)
    assert [(s["title"], s["erased"]) for s in poll.author.own()] == [("", True)]
    assert poll.votes() == {2: 1}
    actions = [line["action"] for line in ok(poll.get("/history"))["history"]]
    assert (actions.count("entry.erased"), actions.count("entry.changed")) == (1, 1)


def test_an_erased_entry_never_comes_back_and_its_id_is_never_reused(poll):
    ok(erase(poll), 204)
    refused(poll.patch("/entries/1", {"withdrawn": False}), 409, "was erased")
    assert ok(poll.post("/submissions/1/approve"))["erased"]
    again = ok(poll.post("/imports", {"entries": [RUDE]}))["entries"]
    assert again == [{"id": 1, "created": False}]
    assert ok(poll.post("/entries", {"title": "New", "ref": RUDE["ref"]}), 201)["id"] == 3
    refused(erase(poll, 4), 404, "entry_not_found")


def test_in_a_final_poll_erasing_changes_no_outcome(world, poll):
    ok(poll.post("/close", version="*"))
    world.settle()
    before = poll.results()
    assert (before["final"], before["outcome"]["winners"]) == (True, [1])
    ok(erase(poll), 204)
    assert poll.results() == before
    assert "rude" not in all_that_is_stored(world)
    assert not ok(poll.public("/entries/1"))["withdrawn"]
    for format in ("csv", "json"):
        export = poll.get("/export", format=format).text
        assert ("rude" in export, "Kind" in export) == (False, True)
    assert "removed" in poll.get("/export", format="csv").text.lower()


def test_an_entry_erased_in_a_final_rehearsal_is_withdrawn_from_the_real_vote(world, poll):
    ok(poll.post("/close", version="*"))
    world.settle()
    ok(erase(poll), 204)
    assert not ok(poll.public("/entries"))["entries"][0]["withdrawn"]
    ok(poll.clear())
    world.clock.sleep(2)
    assert ok(poll.public("/entries"))["entries"][0]["withdrawn"]
    refused(poll.voter().choose(1), 422, "entry_withdrawn")


@pytest.mark.parametrize("operation", ["delete_objects", "put_item"])
def test_an_erasure_that_broke_off_is_finished_by_the_same_request(world, poll, operation):
    world.faults[operation] = [failing(client_error("InternalError", 500))] * 6
    refused(erase(poll), 503)
    ok(erase(poll), 204)
    assert ("rude" in all_that_is_stored(world), world.files()) == (False, [])


def test_a_shared_photo_stays_until_its_last_entry_is_erased(world):
    poll = world.site.poll(0)
    logo = uploaded(poll.post)
    ok(poll.post("/imports", {"entries": [{"title": title, "photo": logo} for title in "AB"]}))
    ok(erase(poll, 1), 204)
    assert world.site.public.get(logo).status_code == 200
    ok(erase(poll, 2), 204)
    assert world.files() == []


def test_an_erasure_that_overtakes_an_approval_leaves_no_photo(world):
    poll = world.site.poll(0, submissions=True)
    author = Author(poll)
    ok(author.submit(photo=author.photo()), 201)

    def erase_elsewhere():
        world.new_settings("CatalogFunction")
        ok(erase(poll), 204)

    world.faults["put_object"] = [overtaken_by(erase_elsewhere)]
    assert ok(poll.post("/submissions/1/approve"))["erased"]
    assert world.files() == []


def test_a_submission_that_was_never_approved_can_be_erased(world, poll):
    before = world.files()
    ok(poll.author.submit("Worse", photo=poll.author.photo()), 201)
    ok(world.site.organiser.delete(f"{poll.path}/submissions/2"), 204)
    assert ("Worse" in all_that_is_stored(world), world.files()) == (False, before)
    refused(world.site.organiser.delete(f"{poll.path}/submissions/1"), 409, "is entry 1")
