from typing import ClassVar

from tallystream.methods.rules.base import Answer, BaseRule, check_count, once_each


class Single(BaseRule, frozen=True, tag="single"):
    """Pick one entry."""

    field: ClassVar[str] = "choices"

    def given(self, answer: Answer) -> dict[int, int]:
        choices = once_each(self.field, answer.choices or [])
        check_count(self.field, len(choices), 1)
        return dict.fromkeys(choices, 1)
