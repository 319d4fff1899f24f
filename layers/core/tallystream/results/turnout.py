"""Turnout, sampled once a minute."""

from datetime import UTC, datetime

from msgspec import Struct

from tallystream.aws import dynamo, keys
from tallystream.aws.dynamo import TALLY
from tallystream.polls.model import Box
from tallystream.runtime import Runtime

_SAMPLE_LIFETIME_SECONDS = 35 * 24 * 60 * 60
_PAGE_SAMPLES = 720


class Sample(Struct, frozen=True):
    at: datetime
    ballots: int


def record(runtime: Runtime, box: Box, minute: int, ballots: int) -> None:
    item = dynamo.key(keys.turnout(box.id), f"{minute:010}") | {
        "ballots": dynamo.number(ballots),
        "expires_at": dynamo.number(minute * 60 + _SAMPLE_LIFETIME_SECONDS),
    }
    dynamo.put_item(runtime, TALLY, item)


def page(runtime: Runtime, box: Box, before: str | None) -> tuple[list[Sample], str | None]:
    """The latest samples, oldest first, and where the ones before them start."""
    items, earliest = dynamo.query_page(
        runtime, TALLY, keys.turnout(box.id), before, ScanIndexForward=False, Limit=_PAGE_SAMPLES
    )
    now = runtime.clock.seconds()
    return [
        Sample(datetime.fromtimestamp(int(item["sk"]["S"]) * 60, UTC), int(item["ballots"]["N"]))
        for item in reversed(items)
        if int(item["expires_at"]["N"]) > now  # TTL deletes days late
    ], earliest
