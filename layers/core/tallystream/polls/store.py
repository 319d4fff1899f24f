"""The poll item. Its revision is the lock for the poll, its catalog and its history."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from tallystream.aws import clients, dynamo, keys, listings
from tallystream.aws.dynamo import VOTING, Item, Transaction
from tallystream.errors import Conflict, NotFound
from tallystream.forms import ID_PATTERN
from tallystream.polls.model import Box, Poll, Tombstone
from tallystream.runtime import Runtime

_ID = re.compile(ID_PATTERN)
_LISTING = "POLLS"
_PAGE_POLLS = 100
_ON_AGENDA = {"S": "DUE"}
_STORED: Any = Poll | Tombstone


def read(runtime: Runtime, poll_id: str) -> Poll | Tombstone | None:
    item = dynamo.get(runtime, VOTING, keys.poll(poll_id)) if _ID.match(poll_id) else None
    return _decode(item) if item else None


def require(runtime: Runtime, poll_id: str) -> Poll:
    poll = read(runtime, poll_id)
    if not isinstance(poll, Poll):
        raise NotFound("poll_not_found", f"There is no poll {poll_id!r}.")
    return poll


def page(runtime: Runtime, after: str | None) -> tuple[list[Poll], str | None]:
    """Leaves out a poll that a newer release stored, so that it cannot hide the others."""
    items, last = listings.page(runtime, _LISTING, after, _PAGE_POLLS)
    polls = []
    for item in items:
        with suppress(Conflict):
            polls.append(_decode(item))
    return [poll for poll in polls if isinstance(poll, Poll)], last


def holds_ballots(runtime: Runtime, box: Box) -> bool:
    lanes = (keys.lane(box, lane) for lane in range(box.lanes))
    items = (item for pk in lanes for item in dynamo.query(runtime, VOTING, pk))
    return any(item.get("picks", {}).get("S") and "voided" not in item for item in items)


def on_agenda(runtime: Runtime, now: datetime) -> Iterator[str]:
    """The ids of polls that have opened and whose result is not yet announced."""
    start: dict[str, Any] = {}
    while True:
        reply = clients.dynamodb(runtime).query(
            TableName=runtime.setting(VOTING),
            IndexName="Agenda",
            KeyConditionExpression="duty = :duty AND due_at <= :now",
            ExpressionAttributeValues={":duty": _ON_AGENDA, ":now": dynamo.number(now.timestamp())},
            **start,
        )
        yield from (row["pk"]["S"].partition("#")[2] for row in reply["Items"])
        if "LastEvaluatedKey" not in reply:
            return
        start = {"ExclusiveStartKey": reply["LastEvaluatedKey"]}


def save(transaction: Transaction, poll: Poll | Tombstone) -> None:
    """Stores the poll, on condition that the stored one is the revision just before it."""
    item = keys.poll(poll.id) | dynamo.document(poll) | {"revision": dynamo.number(poll.revision)}
    if isinstance(poll, Poll):
        item |= {"box": {"S": poll.box.id}, "entry_count": dynamo.number(poll.entry_count)}
        item |= listings.attributes(_LISTING, poll.id)
        if not poll.announced:
            due_at = min(filter(None, (poll.opens_at, poll.closes_at)))
            item |= {"duty": _ON_AGENDA, "due_at": dynamo.number(due_at.timestamp())}
    seen = dynamo.number(poll.revision - 1) if poll.revision > 1 else None
    transaction.put(VOTING, item, **dynamo.as_read("revision", seen))


def _decode(item: Item) -> Poll | Tombstone:
    poll: Poll | Tombstone = dynamo.from_document(item, _STORED)
    return poll
