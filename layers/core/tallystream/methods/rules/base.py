"""What every rule does, and the answer that it judges."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import UNSET, Meta, UnsetType

from tallystream import limits
from tallystream.errors import Invalid
from tallystream.forms import EntryId, Form

PointsGiven = Annotated[int, Meta(ge=0, le=limits.POINTS_PER_PICK)]
ChoiceLimit = Annotated[int, Meta(ge=1, le=limits.ENTRIES_PER_POLL)]
Pairs = Sequence[tuple[int, int]]  # each entry with its points


class Answer(Form, frozen=True):
    choices: list[EntryId] | UnsetType = UNSET
    points: dict[EntryId, PointsGiven] | UnsetType = UNSET


class BaseRule(Form, frozen=True, tag_field="kind", omit_defaults=True):
    field: ClassVar[str]  # the one field of an Answer that it takes

    def given(self, answer: Answer) -> dict[int, int]:
        """Each entry's points, if the answer keeps the rule."""
        raise NotImplementedError

    def answer(self, pairs: Pairs) -> Answer:
        """Stored picks, as a voter would send them."""
        return Answer(choices=[entry for entry, _ in pairs])


def once_each(field: str, entries: list[int]) -> list[int]:
    if len(set(entries)) < len(entries):
        ((entry, _),) = Counter(entries).most_common(1)
        raise Invalid("entry_repeated", f"{field} repeats entry {entry}.", entry=entry)
    return entries


def check_count(field: str, count: int, most: int | None) -> None:
    if most and count > most:
        message = f"{field} names {count} entries, and this poll allows at most {most}."
        raise Invalid("too_many_choices", message, limit=most)
