"""What a ballot says, in the one spelling that is stored: "3,7" or "3:6,7:4".

Ids ascend and ":1" is left out, so equal ballots are equal strings, to Python and to DynamoDB.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NewType

from tallystream import limits

Picks = NewType("Picks", str)

NO_PICKS = Picks("")

_PICK = re.compile(r"([1-9][0-9]{0,8})(?::([2-9]|[1-9][0-9]{1,8}))?")


class UnreadablePicks(ValueError):
    pass


def spell(points_by_entry: Mapping[int, int]) -> Picks:
    return Picks(
        ",".join(
            str(entry) if points == 1 else f"{entry}:{points}"
            for entry, points in sorted(points_by_entry.items())
            if points
        )
    )


@lru_cache(maxsize=512)
def read(text: str) -> tuple[tuple[int, int], ...]:
    """The (entry, points) pairs in a stored spelling."""
    if not text:
        return ()
    parts = text.split(",", limits.PICKS_PER_BALLOT)
    if len(parts) > limits.PICKS_PER_BALLOT:
        raise UnreadablePicks(f"picks names more than {limits.PICKS_PER_BALLOT} entries")
    pairs = tuple(map(_read_pick, parts))
    if any(left[0] >= right[0] for left, right in pairwise(pairs)):
        raise UnreadablePicks("picks does not name its entries once each, in ascending order")
    return pairs


def _read_pick(part: str) -> tuple[int, int]:
    match = _PICK.fullmatch(part)
    if not match:
        raise UnreadablePicks('picks is not spelt like "3,7" or "3:6,7:4"')
    entry, points = int(match[1]), int(match[2] or 1)
    if entry > limits.ENTRIES_PER_POLL or points > limits.POINTS_PER_PICK:
        raise UnreadablePicks("picks holds an entry id or points past the limit")
    return entry, points
