"""A poll as it is stored."""

import hmac
from bisect import bisect_right
from datetime import datetime
from typing import Annotated, Literal, get_args

from msgspec import Meta

from tallystream import limits
from tallystream.encoding import Record
from tallystream.methods.question import Question
from tallystream.methods.sums import Sums
from tallystream.methods.tally import Tally
from tallystream.money import Money
from tallystream.permissions import Role

Access = Literal["code", "app", "open"]
Visibility = Literal["live", "after_close", "organiser", "sealed"]  # from least to most hidden
State = Literal["scheduled", "open", "closed", "final"]
STATES: tuple[State, ...] = get_args(State)


class Settings(Record, frozen=True, kw_only=True):
    """Public settings that can change at any time. The forms and the view inherit them."""

    description: Annotated[str, Meta(max_length=limits.DESCRIPTION_CHARACTERS)] | None = None
    language: str = "en"
    currency: Annotated[str, Meta(pattern=r"^[A-Z]{3}$(?!\n)")] | None = None
    certify: Literal["auto", "manual"] = "auto"
    submissions: bool = False
    challenge: bool = False
    archive_public: bool = False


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


class EntryTerms(Record, frozen=True, array_like=True):
    """What a ballot is checked against. The poll holds it, so that a vote reads no entry."""

    cost: Money | None = None
    questions: tuple[str, ...] | None = None  # None for all that have entries
    excluded_group: str | None = None

    def stands_in(self, question: Question) -> bool:
        return question.rule.has_entries and (not self.questions or question.id in self.questions)


NO_TERMS = EntryTerms()


class CodeRun(Record, frozen=True, array_like=True):
    """The codes from this serial up to the next run's."""

    first: int
    group: str | None = None
    weight: int = 1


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
    questions: tuple[Question, ...]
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
    erased: frozenset[int] = frozenset()  # in a final poll they stand, until it is cleared
    entry_terms: dict[int, EntryTerms] = {}  # of the entries that have any
    codes_issued: int = 0
    code_runs: tuple[CodeRun, ...] = ()
    networks: dict[str, int] = {}  # how often each was set aside or restored: odd is aside
    networks_swept: bool = True  # every ballot says what its network does
    closed_by_hand: bool = False
    staff: tuple[StaffMember, ...] = ()
    began: bool = False  # set before the first ballot goes into this box
    certify_requested_at: datetime | None = None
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
    def is_sealed(self) -> bool:
        return self.results == "sealed" and not self.certified_at

    @property
    def awaits_certify(self) -> bool:
        return self.certify == "manual" and not (self.certify_requested_at or self.certified_at)

    @property
    def is_certifiable(self) -> bool:
        """Once it has closed."""
        return self.networks_swept and not (self.certified_at or self.awaits_certify)

    @property
    def lot_seed(self) -> str:
        """Each box has its own, because a rehearsal's archive gives that box's away."""
        return hmac.digest(self.secret, f"lot:{self.box.id}".encode(), "sha256").hex()

    @property
    def total_weight(self) -> int:
        ends = [run.first for run in self.code_runs[1:]] + [self.codes_issued + 1]
        runs = zip(self.code_runs, ends, strict=False)
        return self.codes_issued + sum((end - run.first) * (run.weight - 1) for run, end in runs)

    def code_run(self, serial: int) -> CodeRun:
        later = bisect_right(self.code_runs, serial, key=lambda run: run.first)
        return self.code_runs[later - 1] if later else CodeRun(1)

    def is_set_aside(self, network: str) -> bool:
        return self.networks.get(network, 0) % 2 == 1

    def terms_of(self, entry: int) -> EntryTerms:
        return self.entry_terms.get(entry, NO_TERMS)

    def entries_in(self, question: Question) -> list[int]:
        """With the withdrawn ones."""
        return [
            id for id in range(1, self.entry_count + 1) if self.terms_of(id).stands_in(question)
        ]

    def standing_entries(self, question: Question) -> list[int]:
        return [id for id in self.entries_in(question) if id not in self.withdrawn]

    def tally(self, place: int, sums: Sums) -> Tally:
        question = self.questions[place]
        return question.tally(sums, len(self.entries_in(question)))


class Tombstone(Record, frozen=True, tag="tombstone"):
    """Keeps the version going, so that an old If-Match never fits a later poll of this name."""

    id: str
    version: int
    revision: int


def lane_of(box: Box, voter: str) -> int:
    return int(voter[-8:], 16) % box.lanes
