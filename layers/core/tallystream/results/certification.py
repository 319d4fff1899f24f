"""Recounting a closed poll from its ballots, archiving them, and storing the final result.

The walk through the ballots leaves sorted runs in S3 and notes its place on the lease, so memory
stays flat and another invocation can go on from there. The runs then merge into the archive.
"""

import gzip
import hashlib
import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from tempfile import TemporaryFile
from typing import IO, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tallystream.aws import files
from tallystream.aws.lease import Lease
from tallystream.counting import counters
from tallystream.entries import store as entries
from tallystream.methods.picks import Picks
from tallystream.methods.tally import Tally
from tallystream.polls import store as polls
from tallystream.polls.locking import Edit, edit_poll
from tallystream.polls.model import Poll
from tallystream.results import archive
from tallystream.results import store as finals
from tallystream.results.store import Archive, Final
from tallystream.runtime import Runtime
from tallystream.voting import walking
from tallystream.voting.walking import Position

RUN_BYTES = 8_000_000
_BYTES_PER_DISTINCT_BALLOT = 100  # what Python spends on one, beside its text
_NOTE_EVERY_SECONDS = 20
_LINES_BETWEEN_HEARTBEATS = 1_000


class _Progress(Struct, frozen=True):
    basis: str = ""
    position: Position | None = Position()
    runs: tuple[str, ...] = ()


def certify(runtime: Runtime, poll: Poll, lease: Lease) -> bool:
    """False if there is more to do in a later invocation. True ends the lease."""
    progress = _walk(runtime, poll, lease)
    if progress.position:
        return False
    tally, stored = _archive(runtime, poll, progress.runs, lease)
    latest = polls.read(runtime, poll.id)
    if not (isinstance(latest, Poll) and latest.uid == poll.uid):
        # If the upload was slow, the purge has been and gone.
        files.delete_under(runtime, files.archives(poll.uid))
        return False
    final = Final(tally, poll.tally(0, counters.read(runtime, poll)).minus(tally), stored)

    def plan(edit: Edit, current: Poll) -> bool:
        # The archive holds the titles too.
        renamed = current.entries_version != poll.entries_version
        if not current.is_certifiable or renamed or _basis(current) != _basis(poll):
            return False
        # The commit would fail on a lost lease too, but could not say that this was why.
        lease.note(msgspec.json.encode(progress).decode())
        finals.save(edit, poll.box, final)
        lease.end_with(edit)
        after = replace(current, certified_at=runtime.now())
        edit.save(after, "poll.certified", ballots=tally.ballots, archive_sha256=stored.sha256)
        return True

    return edit_poll(runtime, poll.id, "steward", plan)


def _basis(poll: Poll) -> str:
    """All that saved runs depend on. An extension that lands late outdates them like a void."""
    return f"{poll.box.id} {poll.amendments} {poll.closes_at}"


def _walk(runtime: Runtime, poll: Poll, lease: Lease) -> _Progress:
    progress = msgspec.json.decode(lease.progress, type=_Progress) if lease.progress else None
    if not progress or progress.basis != _basis(poll):
        progress = _Progress(_basis(poll))
    if not progress.position:
        return progress
    copies: Counter[Picks] = Counter()
    run_bytes, noted_at = 0, runtime.clock.seconds()
    for page, position in walking.counted(runtime, poll.box, progress.position):
        picks = [ballot.picks for ballot in page]
        run_bytes += sum(len(p) + _BYTES_PER_DISTINCT_BALLOT for p in set(picks) - copies.keys())
        copies.update(picks)
        lease.heartbeat()
        # Room for the two calls that save a run.
        leaving = runtime.spare_seconds() < 2 * runtime.call_timeout_seconds
        overdue = runtime.clock.seconds() - noted_at > _NOTE_EVERY_SECONDS
        if leaving or overdue or run_bytes > RUN_BYTES or not position:
            runs = (*progress.runs, _save_run(runtime, poll, copies))
            progress = _Progress(_basis(poll), position, runs)
            lease.note(msgspec.json.encode(progress).decode())
            copies, run_bytes, noted_at = Counter(), 0, runtime.clock.seconds()
        if leaving:
            break
    return progress


def _save_run(runtime: Runtime, poll: Poll, copies: Counter[Picks]) -> str:
    # A name of its own: a steward that has lost its lease must not overwrite its successor's run.
    name = runtime.new_id()
    body = "".join(f"{picks} {count}\n" for picks, count in sorted(copies.items()))
    files.put(runtime, files.runs(poll.box.id) + name, body.encode())
    return name


def _read_run(runtime: Runtime, poll: Poll, name: str) -> Iterator[tuple[Picks, int]]:
    for line in files.lines(runtime, files.runs(poll.box.id) + name):
        picks, count = line.decode().split()
        yield Picks(picks), int(count)


def _archive(
    runtime: Runtime, poll: Poll, runs: tuple[str, ...], lease: Lease
) -> tuple[Tally, Archive]:
    def merged() -> Iterator[tuple[Picks, int]]:
        lines = heapq.merge(*(_read_run(runtime, poll, name) for name in runs))
        for number, (picks, same) in enumerate(groupby(lines, itemgetter(0))):
            if number % _LINES_BETWEEN_HEARTBEATS == 0:
                lease.heartbeat()
            yield picks, sum(count for _, count in same)

    with TemporaryFile() as file:
        # With no name or time in it, the same ballots always give the same bytes.
        with gzip.GzipFile(
            filename="", fileobj=file, mode="wb", compresslevel=6, mtime=0
        ) as packed:
            text = cast(IO[bytes], packed)
            tally = archive.write(text, poll, entries.every(runtime, poll), merged())
        file.seek(0)
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        key = files.archive(poll.uid, sha256)
        file.seek(0)
        lease.heartbeat()
        files.put(runtime, key, file)
    return tally, Archive(key, sha256)
