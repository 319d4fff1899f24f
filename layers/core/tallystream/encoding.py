"""JSON as answers, events and stored records all spell it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

import msgspec

T = TypeVar("T")

_ENCODER = msgspec.json.Encoder(decimal_format="number")


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A stored type. A field from a newer release is refused, so that no rewrite drops it."""


def that_fit(rows: Sequence[T], most_bytes: int) -> list[T]:
    """As many of the first rows as take this much JSON together."""
    if len(_ENCODER.encode(rows)) <= most_bytes:
        return list(rows)
    sizes = accumulate(len(_ENCODER.encode(row)) for row in rows)
    return [row for row, size in zip(rows, sizes, strict=True) if size <= most_bytes]


def to_json(value: object) -> str:
    return _ENCODER.encode(value).decode()
