"""What the API shows a voter."""

from datetime import datetime
from functools import partial

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from tallystream.methods import picks as spelling
from tallystream.methods.rules import Answer
from tallystream.voting.service import Cast


class SignedIn(Struct):
    token: str


class BallotView(Answer, frozen=True, kw_only=True):
    """Picks of withdrawn entries are shown apart: the voter has them to spend again."""

    withdrawn: list[int]
    version: int
    cast_at: datetime | None
    voter: str
    secret: bool | UnsetType = UNSET  # cast by another sign-in, so the picks are left out


def ballot_view(cast: Cast) -> BallotView:
    poll, ballot = cast.poll, cast.ballot
    view = partial(BallotView, version=ballot.version, cast_at=ballot.cast_at, voter=ballot.voter)
    if not ballot.is_shown_to(cast.voter):
        return view(withdrawn=[], secret=True)
    pairs = spelling.read(ballot.picks)
    return view(
        **asdict(poll.rule.answer([pair for pair in pairs if pair[0] not in poll.withdrawn])),
        withdrawn=[entry for entry, _ in pairs if entry in poll.withdrawn],
    )
