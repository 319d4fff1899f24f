from tests.cli.organiser import written
from tests.support.authors import Author
from tests.support.site import ok


def test_a_moderator_works_through_the_queue(tally, stack):
    poll = stack.poll(0, submissions=True, currency="EUR")
    author = Author(poll)
    for title in ("Bench", "Spam", "\x1b[2JPond"):
        ok(author.submit(title, content="Why not"), 201)
    assert (
        "3\t\N{REPLACEMENT CHARACTER}[2JPond\tpending"
        in tally("submissions", "list", poll.id).stdout
    )
    assert "Why not" in tally("submissions", "view", poll.id, 1).stdout
    tally.fails("submissions", "approve", poll.id, 1, "--if-version", 2, naming="stale")
    entry = tally.json("submissions", "approve", poll.id, 1, "--cost", "1 200,50 €")
    assert (entry["title"], entry["cost"]) == ("Bench", 1200.5)
    tally("submissions", "reject", poll.id, 3, "--reason", "No room")
    tally.fails("submissions", "erase", poll.id, 2, naming="--yes")
    tally("submissions", "erase", poll.id, 2, "--yes")
    assert tally.json("submissions", "list", poll.id) == []
    left = tally.json("submissions", "list", poll.id, "--status", "all")
    assert [(s["status"], s["reason"]) for s in left] == [
        ("approved", None),
        ("rejected", "No room"),
    ]


def test_an_erased_entry_is_not_imported_again(tally):
    poll, file = tally.poll(), written("a.csv", "title,ref\nRude,r\nRuder,\nKind,\n")
    tally("entries", "import", poll, file)
    tally.fails("entries", "erase", poll, 1, naming="--yes")
    for id in (1, 2):
        tally("entries", "erase", poll, id, "--yes")
    again = tally("entries", "import", poll, file, "--update")
    assert "not added again: line 2, line 3" in again.stderr
    listed = tally("entries", "list", poll, "--sort", "newest", "--limit", 2).stdout.splitlines()
    assert listed[1:] == ["3\tKind\t", "2\t(removed)\tyes"]
