"""Who has voted, and never how."""

from datetime import datetime

from msgspec import Struct

from tallystream.polls import store as polls
from tallystream.polls.keyring import keys_of
from tallystream.runtime import Runtime
from tallystream.voting import store as ballots
from tallystream.voting.cursors import Cursors

_PAGE_VOTERS = 10_000


class ListedVoter(Struct):
    voter: str
    cast_at: datetime | None
    version: int
    voided: bool


class VoterPage(Struct):
    voters: list[ListedVoter]
    next: str | None


def voters(runtime: Runtime, poll_id: str, cursor: str | None) -> VoterPage:
    poll = polls.require(runtime, poll_id)
    cursors = Cursors(keys_of(runtime, poll), "voters")
    found: list[ListedVoter] = []
    for page, rest in ballots.envelopes(runtime, poll.box, cursors.position(cursor)):
        found += [ListedVoter(b.voter, b.cast_at, b.version, b.voided) for b in page]
        if len(found) >= _PAGE_VOTERS:
            return VoterPage(found, cursors.at(rest))
    return VoterPage(found, None)
