"""What the dead-letter queue's messages and the bucket's objects say."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import unquote_plus

from tallystream.aws import keys
from tallystream.counting.records import Record

Kind = Literal["poison", "batch", "unknown"]

_ID_CHARACTERS = 12


@dataclass
class Letter:
    """A message's body, or an object in the bucket, with every message that stands for it."""

    id: str
    at_seconds: float
    body: str | None = None
    key: str | None = None
    message_ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Contents:
    kind: Kind
    reason: str
    records: list[Record]

    def polls(self) -> list[str]:
        named = set()
        for record in self.records:
            match record:
                case {"dynamodb": {"Keys": {"pk": {"S": str(pk)}}}} if lane := keys.read_lane(pk):
                    named.add(lane[0])
        return sorted(named)


def id_of(body_or_key: str) -> str:
    """From the content, so it is the same in every listing and for every copy of a letter."""
    return hashlib.sha256(body_or_key.encode()).hexdigest()[:_ID_CHARACTERS]


def notified_keys(body: str) -> list[str] | None:
    """The objects that a message from S3 announces. None if the message is not from S3."""
    match _json(body):
        case {"Event": "s3:TestEvent"}:
            return []
        case {"Records": [{"eventSource": "aws:s3", "s3": {"object": {"key": str(key)}}}]}:
            return [unquote_plus(key)]
    return None


def read(text: str | bytes) -> Contents:
    match _json(text):
        case {"reason": str(reason), "record": record}:
            return Contents("poison", reason, [record])
        case {"payload": str(payload), "requestContext": {"condition": condition}}:
            match _json(payload):
                case {"Records": list(records)}:
                    return Contents("batch", f"Lambda gave up on it: {condition}.", records)
    return Contents("unknown", "It is neither a poison record nor a failed batch.", [])


def created_seconds(record: Record) -> float | None:
    """When the table made the record, whatever has happened to it since."""
    match record:
        case {"dynamodb": {"ApproximateCreationDateTime": int(seconds) | float(seconds)}}:
            # A time in milliseconds would pass for young for ever.
            return seconds if 0 < seconds < 10**11 else None
    return None


def _json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
