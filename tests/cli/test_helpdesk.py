"""Staff, and what a helpdesk does with codes."""

from tests.cli.organiser import Tally, csv_rows, written
from tests.support.site import Poll, ok, refused


def test_a_helpdesk_looks_up_and_replaces_codes_until_its_token_is_revoked(tally, stack):
    id = tally.poll()
    poll, members = Poll(stack, id), written("members.csv", "email\na@x.org\nb@x.org\nc@x.org\n")
    tally("entries", "add", id, "--title", "A")
    tally("codes", "issue", id, "--roll", members, "-o", "roll.csv")
    old = csv_rows("roll.csv")[1]["code"]
    ok(poll.voter(code=old).choose(1), 201)
    tally("codes", "revoke", id, "--serials", 3, "--yes")
    desk = Tally(stack.url, tally("staff", "add", id, "Desk", "--role", "helpdesk").stdout.strip())

    assert [row["serial"] for row in desk.json("codes", "list", id, "--not-voted")] == [1]
    listed = desk("codes", "list", id, "--voted", "--roll", "roll.csv").stdout
    assert [line.split("\t")[-2] for line in listed.splitlines()] == ["EMAIL", "b@x.org"]
    assert old not in listed + desk("codes", "view", id, 2, "--roll", "roll.csv").stdout
    desk.fails("codes", "view", id, "b@x.org", naming="--roll")
    desk.fails("codes", "view", id, "z@x.org", "--roll", "roll.csv", naming="no code for")
    desk.fails("codes", "export", id, naming="HTTP 403")
    assert "#token=" in desk("admin").stdout

    desk.fails("codes", "replace", id, 2, naming="--yes")
    new = desk.json("codes", "replace", id, 2, "--roll", "roll.csv", "--yes")
    refused(poll.admit(code=old), 403)
    assert ok(poll.admit(code=new["code"]), 201)["ballot"]["version"] == 1
    assert csv_rows("roll.csv")[1]["link"] == new["link"]
    assert "Desk" in tally("polls", "history", id).stdout

    tally("staff", "remove", id, "Desk")
    desk.fails("codes", "view", id, 1, naming="HTTP 401")


def test_of_two_staff_with_one_name_neither_is_removed_by_guess(tally):
    poll = tally.poll()
    first, second = (tally.json("staff", "add", poll, "Al", "--role", "observer") for _ in "12")
    tally.fails("staff", "remove", poll, "Al", naming=first["id"])
    tally("staff", "remove", poll, first["id"])
    assert [one["id"] for one in tally.json("staff", "list", poll)] == [second["id"]]
