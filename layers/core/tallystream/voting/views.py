"""What the API shows a voter."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from tallystream.methods import picks as spelling
from tallystream.methods.rules import Answer
from tallystream.polls.model import Poll
from tallystream.voting.model import Ballot


class SignedIn(Struct):
    token: str


class BallotView(Answer, frozen=True, kw_only=True):
    """Picks of withdrawn entries are shown apart: the voter has them to spend again."""

    withdrawn: list[int]
    version: int
    cast_at: datetime | None
    voter: str


def ballot_view(poll: Poll, ballot: Ballot) -> BallotView:
    pairs = spelling.read(ballot.picks)
    return BallotView(
        **asdict(poll.rule.answer([pair for pair in pairs if pair[0] not in poll.withdrawn])),
        withdrawn=[entry for entry, _ in pairs if entry in poll.withdrawn],
        version=ballot.version,
        cast_at=ballot.cast_at,
        voter=ballot.voter,
    )
