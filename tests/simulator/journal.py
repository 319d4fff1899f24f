"""All that the auditor is told: what clients sent and heard, and what was edited by hand."""

from dataclasses import dataclass, field
from typing import Any

Points = dict[int, int]  # by entry


@dataclass(frozen=True)
class Answer:
    status: int  # 0 if none came
    body: Any
    sent_at: float
    ended_at: float

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300

    @property
    def refused(self) -> bool:
        return 400 <= self.status < 500

    @property
    def unknown(self) -> bool:
        return not (self.accepted or self.refused)


@dataclass(frozen=True)
class Vote:
    points: Points
    if_match: str | None
    answer: Answer


@dataclass(frozen=True)
class HandEdit:
    points: Points  # empty for garbage, and for a deleted item
    at: float


@dataclass
class VoterLog:
    votes: list[Vote] = field(default_factory=list)
    voids: list[Answer] = field(default_factory=list)
    edits: list[HandEdit] = field(default_factory=list)
    read_back: Answer | None = None  # None if the voter never got a token


@dataclass
class PollLog:
    voters: dict[str, VoterLog] = field(default_factory=dict)  # by code
    closed_at: float | None = None  # when an organiser was first told that it had closed
    results: list[Answer] = field(default_factory=list)  # the last came after the faults stopped
    entries: list[dict[str, Any]] = field(default_factory=list)  # the catalog at the end
    counters: dict[str, Any] = field(default_factory=dict)  # as the recount route shows them


@dataclass
class Journal:
    polls: dict[str, PollLog] = field(default_factory=dict)
    server_errors: list[str] = field(default_factory=list)
    garbage: list[str] = field(default_factory=list)  # written into ballots by hand
    garbage_reported: set[str] = field(default_factory=set)  # seen in poison letters
