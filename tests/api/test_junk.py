"""What anonymous callers can make DynamoDB do."""

import jwt
import pytest

from tests.support.faults import throttled
from tests.support.site import Voter, bearer, ok, refused

FORGED = jwt.encode({"sub": "x", "poll": "p", "staff": True, "exp": 2**32}, "k" * 64)
JUNK = {
    "token": lambda poll, n: Voter(poll, f"junk{n}").choose(1),
    "code": lambda poll, n: poll.admit(code=f"{n:012}"),
    "staff": lambda poll, n: poll.site.public.get(poll.path + "/history", headers=bearer(FORGED)),
    "reader": lambda poll, n: poll.site.public.get(poll.path, headers=bearer(f"junk{n}")),
    "parameter": lambda poll, n: poll.public("/entries", z=n),
    "entries cursor": lambda poll, n: poll.public("/entries", cursor=n),
    "owner": lambda poll, n: poll.public("/entries", owner=n),
    "entry": lambda poll, n: poll.public(f"/entries/{n + 1}"),
    "turnout cursor": lambda poll, n: poll.public("/turnout", cursor=n),
    "hidden results": lambda poll, n: poll.public("/results"),
    "missing poll": lambda poll, n: poll.site.public.get("/api/polls/missing"),
}


def reads_of_a_poll(world):
    return sum("POLL#" in str(request) for _, request in world.requests)


def test_junk_costs_at_most_two_reads_of_the_poll_and_few_others(world):
    poll = world.site.poll(200, id="p", access="code", results="after_close")
    poll.codes(10)
    for kind, send in JUNK.items():
        world.clock.sleep(5)
        world.requests.clear()
        assert max(send(poll, n).status_code for n in range(200)) < 500
        assert (kind, reads_of_a_poll(world) <= 2, len(world.requests) <= 25) == (kind, True, True)


def test_a_voters_refused_ballots_never_read_the_poll_again(world):
    voter = world.site.poll().voter()
    world.requests.clear()
    for _ in range(50):
        refused(voter.choose(4), 422)
    assert reads_of_a_poll(world) == 0


def test_a_new_code_works_at_once_in_a_flood(world):
    poll = world.site.poll(access="code")
    for n in range(50):
        refused(JUNK["code"](poll, n), 403)
    ok(poll.voter(code=poll.codes(1)[0]).choose(1), 201)


def test_a_failed_read_leaves_the_cached_poll_for_good_votes(world):
    poll = world.site.poll()
    good, other = poll.voter(), poll.voter()
    ok(other.choose(1), 201)
    ok(poll.patch("", {"title": "Changed"}))
    world.faults["get_item"] = [throttled] * 100
    refused(other.choose(9), 503)
    ok(good.choose(1), 201)


@pytest.mark.parametrize("suffix", ["", "/entries", "/entries/1", "/results", "/turnout"])
def test_an_unknown_parameter_is_refused(small, suffix):
    assert refused(small.site.poll().public(suffix, z=1), 422, "parameter_unknown")["field"] == "z"


def test_the_turnout_series_is_whole_when_read_in_pages(world):
    poll = world.site.poll()
    box, now = ok(poll.get())["round"], int(world.clock.seconds() // 60)
    puts = [
        {"pk": {"S": f"TURNOUT#{box}"}, "sk": {"S": f"{now - 1600 + n:010}"}}
        | {"ballots": {"N": str(n)}, "expires_at": {"N": str(2**32)}}
        for n in range(1600)
    ]
    for start in range(0, len(puts), 25):
        batch = [{"PutRequest": {"Item": item}} for item in puts[start : start + 25]]
        world.aws("dynamodb").batch_write_item(RequestItems={"TallyTable": batch})
    page = ok(poll.public("/turnout"))
    series = page["series"]
    while page["next"]:
        page = ok(poll.public("/turnout", cursor=page["next"]))
        series = page["series"] + series
    assert [sample["ballots"] for sample in series] == list(range(1600))
