from typing import Annotated, ClassVar

from msgspec import Meta

from tallystream import limits
from tallystream.errors import Invalid
from tallystream.methods.rules.base import Answer, BaseRule, Pairs

_Total = Annotated[int, Meta(ge=1, le=limits.POINTS_PER_PICK * limits.PICKS_PER_BALLOT)]


class Points(BaseRule, frozen=True, tag="points"):
    """Share points among the entries."""

    field: ClassVar[str] = "points"

    max_each: Annotated[int, Meta(ge=1, le=limits.POINTS_PER_PICK)] | None = None
    max_total: _Total | None = None

    def given(self, answer: Answer) -> dict[int, int]:
        given = answer.points or {}
        for entry, points in given.items():
            if self.max_each and points > self.max_each:
                message = f"points gives entry {entry} {points}, and max_each is {self.max_each}."
                raise Invalid("too_many_points", message, entry=entry, limit=self.max_each)
        total = sum(given.values())
        if self.max_total and total > self.max_total:
            message = f"points add up to {total}, and max_total is {self.max_total}."
            raise Invalid("too_many_points", message, limit=self.max_total)
        return given

    def answer(self, pairs: Pairs) -> Answer:
        return Answer(points=dict(pairs))
