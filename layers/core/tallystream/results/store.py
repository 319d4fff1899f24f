"""A poll's certified result, kept apart from the live counters."""

from msgspec import Struct

from tallystream.aws import dynamo, keys
from tallystream.aws.dynamo import VOTING, Item, Transaction
from tallystream.methods.tally import Tally
from tallystream.polls.model import Box
from tallystream.runtime import Runtime

# The counts and the difference have an item each: with 5,000 entries, both would not fit in one.
_PARTS = ("tally", "drift", "archive")


class Archive(Struct, frozen=True):
    key: str
    sha256: str


class Final(Struct, frozen=True):
    tally: Tally
    drift: Tally  # the live counters less the ballots, when the ballots were counted
    archive: Archive


def save(transaction: Transaction, box: Box, final: Final) -> None:
    for part in _PARTS:
        transaction.put(VOTING, _key(box, part) | dynamo.document(getattr(final, part)))


def read(runtime: Runtime, box: Box) -> Final:
    items = dynamo.get_many(runtime, VOTING, [_key(box, part) for part in _PARTS])
    parts = {item["sk"]["S"]: item for item in items}
    return Final(
        dynamo.from_document(parts["tally"], Tally),
        dynamo.from_document(parts["drift"], Tally),
        dynamo.from_document(parts["archive"], Archive),
    )


def _key(box: Box, part: str) -> Item:
    return dynamo.key(keys.final_result(box.id), part)
