"""A submission and its author, as they are stored. Neither holds a voter key or a time."""

from typing import Literal

from msgspec.structs import replace

from tallystream.encoding import Record
from tallystream.entries.forms import NewEntry

Status = Literal["pending", "approved", "rejected"]


class Submission(Record, frozen=True):
    id: int
    version: int
    proposed: NewEntry | None  # None once it is erased
    status: Status = "pending"
    reason: str | None = None
    entry: int | None = None

    @property
    def photo(self) -> str | None:
        return self.proposed.photo if self.proposed else None

    def changed(self, **changes: object) -> "Submission":
        return replace(self, version=self.version + 1, **changes)


class Author(Record, frozen=True):
    """What one voter has sent. Only the voter's token leads here."""

    key: str
    version: int = 0
    submissions: tuple[int, ...] = ()
    photos: tuple[str, ...] = ()  # those that they were given a form for

    def changed(self, **changes: object) -> "Author":
        return replace(self, version=self.version + 1, **changes)
