"""JSON as answers, events and stored records all spell it."""

import msgspec

_ENCODER = msgspec.json.Encoder(decimal_format="number")


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A stored type. A field from a newer release is refused, so that no rewrite drops it."""


def to_json(value: object) -> str:
    return _ENCODER.encode(value).decode()
