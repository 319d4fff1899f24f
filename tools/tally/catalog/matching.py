"""Which of a file's rows a poll has already.

A row with a ref is that entry. A row without one is known by a key made from its cells, which
outlasts re-sorting the file and renaming the entry. A row that was edited has a new key, and is
known by its title.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

from msgspec.structs import astuple

from tallystream.entries.forms import NewEntry
from tallystream.entries.model import Entry, created

# The owners are the same, or the entry has none, or the row. Another owner means another entry.
_OWNERS = (("owner", "owner"), (None, "owner"), ("owner", None))
# What else a row and an entry may share beside the title, the closest likeness first.
_DETAILS = (("category", "summary"), ("summary",), ("category",), ())


def import_keys(rows: Sequence[NewEntry]) -> list[str]:
    """Equal rows are numbered, so they stay apart, and their order cannot matter."""
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        digest = hashlib.sha256(json.dumps([*map(_loose, astuple(row))]).encode()).hexdigest()[:32]
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


def matched(
    rows: Sequence[NewEntry], stored: Mapping[int, Entry], known: Mapping[int, int]
) -> dict[int, int]:
    """Entry ids by row index: those `known` by ref or key, and those found by title."""
    found = dict(known)
    listed = [created(0, row) for row in rows]
    for details, (in_row, in_entry) in product(_DETAILS, _OWNERS):
        taken = set(found.values())
        if len(found) == len(rows) or stored.keys() <= taken:
            break
        free: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in stored.values():
            if entry.id not in taken:
                free[_look(entry, in_entry, *details)].append(entry)
        for index, row in enumerate(listed):
            alike = [] if index in found else free[_look(row, in_row, *details)]
            # Two refs that differ are two entries.
            if match := next((entry for entry in alike if not (row.ref and entry.ref)), None):
                alike.remove(match)
                found[index] = match.id
    return found


def _look(entry: Entry, *fields: str | None) -> tuple[str, ...]:
    return tuple(_loose(getattr(entry, name) if name else None) for name in ("title", *fields))


def _loose(text: str | None) -> str:
    return " ".join((text or "").casefold().split())
