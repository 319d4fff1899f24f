"""A ballot as it is stored."""

from datetime import datetime

from msgspec import Struct

from tallystream.access.voter import Voter
from tallystream.methods.picks import Picks


class Ballot(Struct, frozen=True):
    voter: str
    picks: Picks
    version: int
    cast_at: datetime | None
    request_id: str | None = None
    voided: bool = False
    sign_in: str | None = None

    def is_shown_to(self, voter: Voter) -> bool:
        return self.sign_in == voter.sign_in or (voter.from_format_1 and self.sign_in is None)

    def repeats(self, voter: Voter, picks: Picks) -> bool:
        """Never true for another sign-in, which could otherwise test a guess."""
        return self.is_shown_to(voter) and not self.voided and self.picks == picks
