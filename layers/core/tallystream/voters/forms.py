"""What staff send about codes and ballots."""

from typing import Annotated

from msgspec import Meta

from tallystream import limits
from tallystream.errors import Invalid
from tallystream.forms import Form, Label, Query

VoterKey = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}$(?!\n)")]
Serial = Annotated[int, Meta(ge=1, le=limits.CODES_PER_POLL)]
CodeCount = Annotated[int, Meta(ge=1, le=limits.CODES_PER_REQUEST)]


class CodeOrder(Form, frozen=True):
    count: CodeCount


class CodeRange(Query, frozen=True):
    first: Serial = 1
    count: CodeCount = limits.CODES_PER_REQUEST


class Voids(Form, frozen=True):
    codes: list[Label] = []
    users: list[Annotated[str, Meta(min_length=1)]] = []
    voters: list[VoterKey] = []

    def __post_init__(self) -> None:
        if not 1 <= len(self.codes + self.users + self.voters) <= limits.VOIDS_PER_REQUEST:
            message = f"Send 1 to {limits.VOIDS_PER_REQUEST} codes, users or voters."
            raise Invalid("field_invalid", message)
