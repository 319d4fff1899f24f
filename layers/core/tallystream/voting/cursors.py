"""A place in a walk through a box's ballots, as it travels in a query string."""

from tallystream.errors import Invalid
from tallystream.polls.model import Box
from tallystream.voting.store import Position


def cursor_at(box: Box, position: Position | None) -> str | None:
    return f"{box.id}-{position.lane}-{position.after_voter or ''}" if position else None


def position_of(box: Box, cursor: str | None) -> Position:
    if not cursor:
        return Position()
    match cursor.split("-", 2):
        case [box.id, lane, voter] if lane.isdigit() and int(lane) < box.lanes:
            return Position(int(lane), voter or None)
    message = "cursor is not from this list, or the poll has been cleared since."
    raise Invalid("cursor_invalid", message, field="cursor")
