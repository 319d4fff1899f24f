"""Reading entries. An instance keeps a catalog until it changes, so no query costs a read."""

from tallystream.cache import Cache
from tallystream.entries import store
from tallystream.entries.model import Entry, FullEntry
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime

_KEPT_SECONDS = 600
_CATALOGS_KEPT = 8


class _Kept:
    def __init__(self, runtime: Runtime) -> None:
        self.catalogs = Cache[list[Entry]](runtime, _KEPT_SECONDS, _CATALOGS_KEPT)
        self.full_entries = Cache[FullEntry](runtime, _KEPT_SECONDS)


def entries_of(runtime: Runtime, poll: Poll) -> list[Entry]:
    """All of them by id, no older than this copy of the poll."""
    catalogs = runtime.kept(_Kept).catalogs
    return catalogs.get((poll.uid, poll.entries_version), lambda: [*store.every(runtime, poll)])


def fresh_entry(runtime: Runtime, poll: Poll, id: int) -> FullEntry:
    """For staff, whose every edit would otherwise make the whole catalog be read again."""
    # In this order the content is never older than the version, so If-Match stays safe.
    entry = store.require(runtime, poll, id)
    return FullEntry(entry, store.content(runtime, poll, entry))


def full_entry(runtime: Runtime, poll: Poll, id: int) -> FullEntry:
    """Only a content that is longer than its summary costs a read, of an item of its own."""
    if id > poll.entry_count:
        raise store.no_such_entry(id)
    entry = entries_of(runtime, poll)[id - 1]
    return runtime.kept(_Kept).full_entries.get(
        (poll.uid, id, entry.version), lambda: FullEntry(entry, store.content(runtime, poll, entry))
    )
