"""The codes that no longer stand as they were issued."""

from collections.abc import Iterator

from tallystream.aws import dynamo, keys
from tallystream.aws.dynamo import VOTING, Item, Transaction
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime


def revoke(transaction: Transaction, poll: Poll, serial: int) -> None:
    transaction.put(VOTING, _key(poll, serial))


def is_revoked(runtime: Runtime, poll: Poll, serial: int) -> bool:
    return dynamo.get(runtime, VOTING, _key(poll, serial)) is not None


def revoked_serials(runtime: Runtime, poll: Poll) -> Iterator[int]:
    for lane in range(poll.box.lanes):
        for item in dynamo.query(runtime, VOTING, keys.revocations(poll.uid, lane)):
            yield int(item["sk"]["S"])


def _key(poll: Poll, serial: int) -> Item:
    # Every sign-in looks here, so these spread over as many partitions as the ballots do.
    return dynamo.key(keys.revocations(poll.uid, serial % poll.box.lanes), f"{serial:07}")
