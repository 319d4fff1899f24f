"""Reading a ballot item, which someone with access to the table may have edited into anything."""

from typing import Any

from tallystream.methods import picks as spelling
from tallystream.methods.picks import NO_PICKS, Picks, UnreadablePicks


def stated_picks(image: Any) -> Picks:
    """Raises UnreadablePicks unless the image holds valid picks."""
    try:
        picks: Picks = image["picks"]["S"]
    except (KeyError, TypeError):
        raise UnreadablePicks("picks is missing") from None
    if not isinstance(picks, str):
        raise UnreadablePicks("picks is not a string")
    spelling.read(picks)
    return picks


def contribution(image: Any) -> Picks:
    """What an image adds to the count. The aggregator and the recount both ask here."""
    try:
        picks = stated_picks(image)
    except UnreadablePicks:
        return NO_PICKS
    return NO_PICKS if "voided" in image else picks


def whole_number(image: Any, attribute: str) -> int | None:
    """None unless the attribute is a whole number small enough to be a time in milliseconds."""
    try:
        value = int(image[attribute]["N"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return value if 0 <= value < 10**14 else None
