from typing import ClassVar

from tallystream.methods.rules.base import Answer, BaseRule, ChoiceLimit, check_count, once_each


class Approval(BaseRule, frozen=True, tag="approval"):
    """Pick several entries."""

    field: ClassVar[str] = "choices"

    max_choices: ChoiceLimit | None = None

    def given(self, answer: Answer) -> dict[int, int]:
        choices = once_each(self.field, answer.choices or [])
        check_count(self.field, len(choices), self.max_choices)
        return dict.fromkeys(choices, 1)
