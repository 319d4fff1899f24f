"""A poll as it is stored."""

from datetime import datetime
from typing import Literal, get_args

from tallystream.encoding import Record
from tallystream.methods.rules import Rule
from tallystream.permissions import Role

Access = Literal["code", "app", "open"]
Visibility = Literal["live", "after_close", "organiser", "sealed"]  # from least to most hidden
State = Literal["scheduled", "open", "closed", "final"]
STATES: tuple[State, ...] = get_args(State)


class Settings(Record, frozen=True, kw_only=True):
    """Public settings that can change at any time. The forms and the view inherit them."""


class Box(Record, frozen=True):
    """Where a poll's ballots and counters are kept. Clearing a rehearsal starts a new box."""

    poll_id: str
    id: str
    lanes: int


class Schedule(Record, frozen=True):
    """What a rehearsal may change, and clearing it puts back."""

    results: Visibility
    opens_at: datetime
    closes_at: datetime | None


class StaffMember(Record, frozen=True):
    id: str
    name: str
    role: Role


class Poll(Settings, frozen=True, kw_only=True, tag="poll"):
    id: str
    uid: str  # never reused, unlike the id
    secret: bytes
    key_check: str | None  # of the stack's poll key; None if the secret stands alone
    box: Box
    title: str
    rule: Rule
    access: Access
    results: Visibility
    opens_at: datetime
    closes_at: datetime | None
    planned: Schedule
    version: int  # the ETag: counts changes to the settings
    revision: int  # the lock: counts every write to the poll or its catalog
    amendments: int = 0  # counts the writes that would outdate a recount
    entry_count: int = 0
    entries_version: int = 0  # tells a page that its copy of the catalog is old
    withdrawn: frozenset[int] = frozenset()
    codes_issued: int = 0
    closed_by_hand: bool = False
    staff: tuple[StaffMember, ...] = ()
    began: bool = False  # set before the first ballot goes into this box
    certified_at: datetime | None = None
    announced: State = "scheduled"  # the last state that an event has told of
    announcing_until: datetime | None = None

    def __repr__(self) -> str:
        # The generated one would print the secret.
        return f"Poll({self.id!r}, revision={self.revision})"

    def state(self, now: datetime) -> State:
        if self.certified_at:
            return "final"
        if self.closes_at and now >= self.closes_at:
            return "closed"
        return "open" if now >= self.opens_at else "scheduled"

    @property
    def results_public(self) -> bool:
        return self.results == "live" or (self.results != "organiser" and bool(self.certified_at))

    @property
    def edition(self) -> str:
        """Changes with anything that a page shows of the poll or its catalog."""
        return f"{self.box.id}.{self.version}.{self.entries_version}.{bool(self.certified_at):d}"

    @property
    def standing_entries(self) -> list[int]:
        return [id for id in range(1, self.entry_count + 1) if id not in self.withdrawn]


class Tombstone(Record, frozen=True, tag="tombstone"):
    """Keeps the version going, so that an old If-Match never fits a later poll of this name."""

    id: str
    version: int
    revision: int


def lane_of(box: Box, voter: str) -> int:
    return int(voter[-8:], 16) % box.lanes
