"""A ballot as it is stored."""

from datetime import datetime

from msgspec import Struct

from tallystream.methods.picks import Picks


class Ballot(Struct, frozen=True):
    voter: str
    picks: Picks
    version: int
    cast_at: datetime | None
    request_id: str | None = None
    voided: bool = False
