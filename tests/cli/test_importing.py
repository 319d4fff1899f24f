import os
import subprocess
import sys

import httpx
import pytest

from tests.cli.organiser import written
from tests.support.photos import opened, picture

PNG = picture("PNG")


@pytest.fixture
def poll(tally):
    return tally.poll()


@pytest.fixture
def load(tally, poll):
    return lambda text, *options: tally("entries", "import", poll, written("a.csv", text), *options)


@pytest.fixture
def stored(tally, poll):
    def stored(*fields):
        return [tuple(e[name] for name in fields) for e in tally.json("entries", "list", poll)]

    return stored


def numbered(count):
    return "title\n" + "".join(f"Entry {n}\n" for n in range(1, count + 1))


def test_a_dry_run_shows_the_rows_and_writes_nothing(load, stored):
    printed = load("title,owner\nTrees,Ann\n", "--dry-run").stdout
    assert "line 2\tTrees\tAnn" in printed
    assert "Would add 1 entry." in printed
    assert stored("id") == []


def test_one_bad_row_at_the_end_keeps_every_row_out(tally, poll, stored):
    file = written("a.csv", numbered(70) + "x" * 501)
    result = tally.fails("entries", "import", poll, file, naming="1 bad row")
    assert "line 72: title has 501 characters" in result.stderr
    assert stored("id") == []


def test_a_file_that_would_overfill_the_poll_adds_nothing(tally, poll, load, stored, monkeypatch):
    load("title\nTrees\n")
    monkeypatch.setattr("tallystream.limits.ENTRIES_PER_POLL", 40)
    tally.fails("entries", "import", poll, written("a.csv", numbered(40)), naming="at most 40")
    assert stored("id") == [(1,)]


def test_a_resaved_resorted_and_extended_file_adds_only_its_new_rows(load, stored):
    load("title,owner\nPark,Ann\nPark,Bo\nCafé,\nCafé,\n")
    again = load(
        "Owner;Name\r\nCy;Park\r\n;Café\r\nBo;Park\r\n;Café\r\nAnn;Park\r\n".encode("utf-16")
    )
    assert again.stdout == "Added 1 entry. Already there: 4.\n"
    assert stored("owner") == [("Ann",), ("Bo",), (None,), (None,), ("Cy",)]


def test_an_entry_renamed_in_the_poll_is_not_added_again(tally, poll, load, stored):
    load("title\nTres\n")
    tally("entries", "edit", poll, 1, "--title", "Trees")
    assert "line 2: differs from entry 1, 'Trees', in its title." in load("title\nTres\n").stderr
    assert "Already there: 1." in load("title\nTrees\n").stdout
    assert stored("title") == [("Trees",)]


def test_adding_or_dropping_columns_adds_no_duplicates(load, stored):
    load("title,content\nPark,North\nPark,South\n")
    load("title,content,ref,owner\nPark,South,s,Bo\nPark,North,n,Ann\n", "--update")
    assert stored("summary", "ref", "owner") == [("North", "n", "Ann"), ("South", "s", "Bo")]
    assert "Already there: 2." in load("title\nPark\nPark\n").stdout


def test_rows_with_other_refs_or_owners_are_other_entries(load, stored):
    load("title,ref,owner\nPark,1,\nPond,,Ann\n")
    assert (
        "not in this file: 1 'Park', 2 'Pond'"
        in load("title,ref,owner\nPark,2,\nPond,,Bo\n").stderr
    )
    assert len(stored("id")) == 4


def test_a_changed_row_is_reported_and_stored_only_on_request(tally, poll, load):
    before, after = (f"title,ref,content\nTrees,1,{'shade ' * 50}{end}\n" for end in "ab")
    load(before)
    assert "in its content" in load(after).stderr
    load(after, "--update", "--dry-run")
    assert tally.json("entries", "view", poll, 1)["content"].endswith(" a")
    assert "Updated 1." in load(after, "--update").stdout
    assert tally.json("entries", "view", poll, 1)["content"].endswith(" b")


@pytest.mark.parametrize("error", [httpx.ReadError, httpx.ConnectError])
def test_a_lost_reply_or_a_broken_run_leaves_each_row_once_in_file_order(
    tally, poll, load, stored, wire, error
):
    def lose_second_batch(request, send):
        response = send()
        if sum(r.method == "POST" for r in wire.requests) == 2 and request.method == "POST":
            raise error("gone", request=request)
        return response

    wire.fault = lose_second_batch
    first = tally.run("entries", "import", poll, written("a.csv", numbered(70)))
    assert ("Run it again" in first.stderr) == (error is httpx.ConnectError)
    load(numbered(70))
    assert stored("id", "title") == [(n, f"Entry {n}") for n in range(1, 71)]


def test_long_contents_are_sent_in_batches_that_fit(load, stored):
    load("title,content\n" + f"Long,{'€' * 50_000}\n" * 8)
    assert len(stored("id")) == 8


def test_photo_files_are_uploaded_once_and_without_the_token(stack, load, stored, wire):
    written("pictures/a.png", PNG)
    text = "title,photo\nA,pictures\\a.png\nB,https://example.org/b.png\nC,gone.png\n"
    assert "on line 3, line 4. It is kept as written" in load(text).stderr
    assert "Already there: 3." in load(text).stdout
    (upload,) = [r for r in wire.requests if not str(r.url).startswith(stack.url)]
    assert "authorization" not in upload.headers
    assert opened(stack.public.get(stored("photo")[0][0])).size == (60, 40)
    written("gone.png", PNG)
    load(text, "--update")
    assert opened(stack.public.get(stored("thumbnail")[2][0])).size == (60, 40)


@pytest.mark.parametrize(
    ("cell", "content", "cause"),
    [
        ("../private.png", PNG, "is outside"),
        ("a.png", b"<svg/>", "is not a JPEG"),
        ("a.png", PNG + bytes(4 << 20), "larger than 4 MiB"),
        ("a.png", picture("PNG", (9000, 9000), "1"), "21 megapixels"),
    ],
    ids=["outside", "no image", "too large", "too many pixels"],
)
def test_a_photo_that_must_not_be_published_is_a_bad_row(tally, poll, cell, content, cause):
    file = written("catalog/a.csv", f"title,photo\nA,{cell}\n")
    written(f"catalog/{cell}", content)
    assert cause in tally.fails("entries", "import", poll, file, naming="1 bad row").stderr


@pytest.mark.parametrize("overtaken_at", [1, 2], ids=["looking", "adding"])
def test_an_import_that_another_overtakes_adds_each_row_once(
    poll, stack, load, stored, wire, overtaken_at
):
    load(numbered(1))
    rival = [sys.executable, "-m", "tally", "entries", "import", poll, "a.csv"]
    environment = os.environ | {"TALLY_URL": stack.url, "TALLY_TOKEN": stack.token}
    wire.requests.clear()

    def overtake(request, send):
        posts = sum(r.method == "POST" for r in wire.requests)
        if request.method == "POST" and posts == overtaken_at:
            subprocess.run(rival, env=environment, check=True, capture_output=True)
        return send()

    wire.fault = overtake
    assert load(numbered(5)).stdout == "Added 0 entries. Already there: 5.\n"
    assert stored("id", "title") == [(n, f"Entry {n}") for n in range(1, 6)]
