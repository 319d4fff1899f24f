"""Times and durations as an organiser types them."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import click

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AMOUNT = rf"([0-9]{{1,5}})([{''.join(_UNITS)}])"
_EXAMPLES = "'2027-03-01 18:00' (local), 2027-03-01T18:00+01:00, +2h or now"


class Span(NamedTuple):
    """Days keep the time on the clock, even when the clocks change. Hours are 60 minutes."""

    days: timedelta
    rest: timedelta

    def after(self, start: datetime) -> datetime:
        if self.days:
            start = (start.astimezone().replace(tzinfo=None) + self.days).astimezone()
        return start + self.rest


def span(text: str) -> Span:
    if not re.fullmatch(f"({_AMOUNT})+", text):
        raise click.BadParameter(f"{text!r} is not a duration such as 45m, 2h30m or 14d.")

    def total(units: str) -> timedelta:
        amounts = re.findall(_AMOUNT, text)
        return sum(
            (timedelta(**{_UNITS[u]: int(n)}) for n, u in amounts if u in units), timedelta()
        )

    return Span(total("dw"), total("smh"))


def duration(text: str) -> timedelta:
    return sum(span(text), timedelta())


def moment(text: str) -> datetime:
    if text == "now":
        return datetime.now(UTC)
    if text.startswith("+"):
        return span(text[1:]).after(datetime.now(UTC))
    try:
        typed = datetime.fromisoformat(text.upper())
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a time such as {_EXAMPLES}.") from None
    # Python reads a bare date, and even "2027-03-01+01:00", as a time early that day.
    if not re.search(r"[0-9][T ][0-9]", text.upper()):
        raise click.BadParameter(
            f"{text!r} could be the start or the end of that day. "
            f"Add a time, as in '{typed.date()} 18:00'."
        )
    return typed if typed.tzinfo else _local(typed)


def _local(typed: datetime) -> datetime:
    first, second = (typed.replace(fold=fold).astimezone() for fold in (0, 1))
    if first == second:
        return first
    if first.replace(tzinfo=None) != typed:
        raise click.BadParameter(f"{typed} does not exist here, because the clocks go forward.")
    raise click.BadParameter(
        f"{typed} comes twice here, because the clocks go back. "
        f"Write {first.isoformat()} or {second.isoformat()}."
    )
