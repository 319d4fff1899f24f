"""One item a voter, spread over the poll's lanes."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from tallystream.access.voter import Voter
from tallystream.aws import dynamo, keys
from tallystream.aws.calls import ConditionFailed
from tallystream.aws.dynamo import VOTING, Item, Transaction
from tallystream.methods.picks import Picks
from tallystream.polls.model import Box, lane_of
from tallystream.runtime import Runtime
from tallystream.versions import Expected
from tallystream.voting import images
from tallystream.voting.model import Ballot

# The first ballot: a second tab, or a retry, must not replace what is there unseen.
_FIRST = "attribute_not_exists(pk)"
# A void that lands while this write is in flight must still stop it.
_NOT_VOIDED = "attribute_not_exists(voided)"
# A repeat must not move the version, or the voter's next If-Match would be stale.
_DIFFERENT = "NOT picks = :picks"
# Another sign-in always writes, so that nothing tells it whether it guessed the stored picks.
_OTHER_SIGN_IN = "NOT sign_in = :sign_in"
# With no version to stop it, an attempt that timed out could land late and undo a newer ballot.
_NOT_OVERTAKEN = "NOT cast_at > :cast_at"


class Blocked(Struct, frozen=True):
    """A write that its condition stopped."""

    by: Ballot | None
    maybe_applied: bool


class Position(Struct, frozen=True):
    """A place in a walk through all of a box's ballots."""

    lane: int = 0
    after_voter: str | None = None


def read(runtime: Runtime, box: Box, voter: str) -> Ballot | None:
    item = dynamo.get(runtime, VOTING, _key(box, voter))
    return decode(item) if item else None


def read_many(runtime: Runtime, box: Box, voters: Iterable[str]) -> Iterator[Ballot]:
    return map(decode, dynamo.get_many(runtime, VOTING, (_key(box, voter) for voter in voters)))


def write(
    runtime: Runtime, box: Box, voter: Voter, picks: Picks, expected: Expected, request_id: str
) -> Ballot | Blocked:
    """The vote: one conditional write, with no read before it."""
    cast_at = _stamp(runtime)
    values: dict[str, Any] = {
        ":picks": {"S": picks},
        ":cast_at": cast_at,
        ":request_id": {"S": request_id},
        ":one": {"N": "1"},
    }
    assignments = "picks = :picks, cast_at = :cast_at, request_id = :request_id"
    is_news = _DIFFERENT
    if voter.sign_in:
        values[":sign_in"] = {"S": voter.sign_in}
        assignments += ", sign_in = :sign_in"
        named = " AND attribute_exists(sign_in)" if voter.from_format_1 else ""
        is_news = f"({_DIFFERENT} OR {_OTHER_SIGN_IN}{named})"
    condition = _FIRST if expected is None else f"{_NOT_VOIDED} AND {is_news}"
    if expected == "*":
        condition += f" AND {_NOT_OVERTAKEN}"
    elif expected is not None:
        # No ballot is at version -1, so an If-Match that names no version fails the condition.
        seen = {f":seen{i}": dynamo.number(v) for i, v in enumerate(sorted(expected) or [-1])}
        condition += f" AND version IN ({', '.join(seen)})"
        values |= seen
    try:
        item = dynamo.update_item(
            runtime,
            VOTING,
            _key(box, voter.key),
            UpdateExpression=f"SET {assignments} ADD version :one",
            ConditionExpression=condition,
            ExpressionAttributeValues=values,
            ReturnValues="ALL_NEW",
            ReturnValuesOnConditionCheckFailure="ALL_OLD",
        )
    except ConditionFailed as failure:
        return Blocked(decode(failure.item) if failure.item else None, failure.maybe_applied)
    return decode(item)


def void(transaction: Transaction, box: Box, voter: str) -> None:
    """Voids the voter's ballot. With none cast yet, it leaves a void one in its place."""
    transaction.update(
        VOTING,
        _key(box, voter),
        UpdateExpression="SET voided = :yes, cast_at = :cast_at ADD version :one",
        ExpressionAttributeValues={
            ":yes": {"BOOL": True},
            ":cast_at": _stamp(transaction.runtime),
            ":one": {"N": "1"},
        },
    )


def walk(
    runtime: Runtime, box: Box, start: Position, **members: Any
) -> Iterator[tuple[list[Item], Position | None]]:
    """Consistent pages of ballot items, each with the position after it, or None at the end."""
    position: Position | None = start
    while position:
        lane = position.lane
        items, last = dynamo.query_page(
            runtime, VOTING, keys.lane(box, lane), position.after_voter, **members
        )
        if last:
            position = Position(lane, last)
        else:
            position = Position(lane + 1) if lane + 1 < box.lanes else None
        yield items, position


def envelopes(
    runtime: Runtime, box: Box, start: Position
) -> Iterator[tuple[list[Ballot], Position | None]]:
    """Ballots without their picks."""
    outside = "sk, version, cast_at, voided"
    for items, position in walk(runtime, box, start, ProjectionExpression=outside):
        yield [*map(decode, items)], position


def contributions(
    runtime: Runtime, box: Box, start: Position
) -> Iterator[tuple[list[Picks], Position | None]]:
    for items, position in walk(runtime, box, start, ProjectionExpression="picks, voided"):
        yield list(filter(None, map(images.contribution, items))), position


def decode(item: Item) -> Ballot:
    cast_at_ms = images.whole_number(item, "cast_at")
    return Ballot(
        voter=item["sk"]["S"],
        picks=images.contribution(item),
        version=images.whole_number(item, "version") or 0,
        cast_at=datetime.fromtimestamp(cast_at_ms / 1000, UTC) if cast_at_ms else None,
        request_id=item.get("request_id", {}).get("S"),
        voided="voided" in item,
        sign_in=item.get("sign_in", {}).get("S"),
    )


def _key(box: Box, voter: str) -> Item:
    return dynamo.key(keys.lane(box, lane_of(box, voter)), voter)


def _stamp(runtime: Runtime) -> Item:
    return dynamo.number(runtime.clock.seconds() * 1000)
