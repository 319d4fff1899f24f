"""Who has voted, and never how."""

from datetime import datetime

from msgspec import Struct

from tallystream.polls import store as polls
from tallystream.runtime import Runtime
from tallystream.voting import cursors
from tallystream.voting import store as ballots

_PAGE_VOTERS = 1_000


class ListedVoter(Struct):
    voter: str
    cast_at: datetime | None
    version: int
    voided: bool


class VoterPage(Struct):
    voters: list[ListedVoter]
    next: str | None


def voters(runtime: Runtime, poll_id: str, cursor: str | None) -> VoterPage:
    box, found = polls.require(runtime, poll_id).box, []
    for items, rest in ballots.walk(
        runtime, box, cursors.position_of(box, cursor), Limit=_PAGE_VOTERS
    ):
        found += [
            ListedVoter(b.voter, b.cast_at, b.version, b.voided) for b in map(ballots.decode, items)
        ]
        if len(found) >= _PAGE_VOTERS:
            return VoterPage(found, cursors.cursor_at(box, rest))
    return VoterPage(found, None)
