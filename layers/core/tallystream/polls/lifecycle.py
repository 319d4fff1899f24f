"""How a poll moves from state to state, and which changes each state allows."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from tallystream import limits
from tallystream.errors import Conflict, Invalid
from tallystream.forms import copied, fields_sent
from tallystream.polls.forms import Clearing, NewPoll, PollPatch
from tallystream.polls.model import Access, Box, Poll, Settings, Tombstone

_CACHE_LIFETIME = timedelta(seconds=limits.POLL_CACHE_SECONDS)
# A closing time of "now", by the sender's clock, arrives a little in the past.
_SENDER_DELAY = timedelta(minutes=1)
_YEARS = range(1971, 3000)


def rfc3339(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def created(
    form: NewPoll, after: Tombstone | None, now: datetime, *, uid: str, box_id: str, secret: bytes
) -> Poll:
    opens_at, closes_at = _utc("opens_at", form.opens_at) or now, _utc("closes_at", form.closes_at)
    if closes_at and closes_at <= now:
        raise Invalid("closes_in_past", "closes_at is in the past.", field="closes_at")
    _check_order(opens_at, closes_at)
    return Poll(
        id=form.id,
        uid=uid,
        secret=secret,
        box=Box(form.id, box_id, form.lanes),
        title=form.title,
        rule=form.rule,
        access=form.access,
        results=form.results,
        opens_at=opens_at,
        closes_at=closes_at,
        version=after.version + 1 if after else 1,
        revision=after.revision if after else 0,
        **copied(form, Settings),
    )


def patched(poll: Poll, patch: PollPatch, now: datetime) -> Poll:
    changes = {
        name: value for name, value in fields_sent(patch).items() if value != getattr(poll, name)
    }
    for name in ("rule", "access", "opens_at"):
        # A cached copy from just before the opening would still take ballots by the old terms.
        if name in changes and poll.state(now + _CACHE_LIFETIME) != "scheduled":
            raise Conflict(
                "terms_fixed", f"{name} cannot change once voting has opened.", field=name
            )
    if "opens_at" in changes:
        changes["opens_at"] = _utc("opens_at", changes["opens_at"]) or now
    if "closes_at" in changes:
        changes["closes_at"] = _new_cutoff(poll, _utc("closes_at", changes["closes_at"]), now)
    after = replace(poll, version=poll.version + 1, **changes)
    if changes.keys() & {"opens_at", "closes_at"}:
        _check_order(after.opens_at, after.closes_at)
    return after


def closed(poll: Poll, now: datetime) -> Poll:
    """The poll with the earliest cut-off that every instance can keep."""
    if _cutoff_is_fixed(poll, now):
        return poll
    return replace(
        poll,
        closes_at=_earliest_cutoff(poll, now),
        closed_by_hand=True,
        planned_closes_at=poll.closes_at,
        version=poll.version + 1,
    )


def cleared(poll: Poll, form: Clearing, box_id: str, now: datetime) -> Poll:
    """A closed poll, with an empty box and its schedule back."""
    if form.confirm != poll.id:
        message = f"To throw away every ballot, confirm must be {poll.id!r}."
        raise Invalid("field_invalid", message, field="confirm")
    opens_at, planned = _utc("opens_at", form.opens_at) or poll.opens_at, poll.planned_closes_at
    closes_at = planned if planned and planned > now else None
    _check_order(opens_at, closes_at)
    return replace(
        poll,
        box=replace(poll.box, id=box_id),
        opens_at=opens_at,
        closes_at=closes_at,
        closed_by_hand=False,
        planned_closes_at=None,
        certified_at=None,
        announced=False,
        version=poll.version + 1,
    )


def amended(poll: Poll, what: str) -> Poll:
    """Marks a change to what the final result would be."""
    if poll.certified_at:
        raise Conflict("poll_final", f"The result is final, so {what}.")
    return replace(poll, amendments=poll.amendments + 1)


def check_open(poll: Poll, now: datetime) -> None:
    state = poll.state(now)
    if state == "scheduled":
        message = f"This poll is not open yet: it opens at {rfc3339(poll.opens_at)}."
        raise Conflict("poll_not_open", message)
    if state != "open":
        raise Conflict("poll_closed", "This poll is closed.")


def require_access(poll: Poll, access: Access, what: str) -> None:
    if poll.access != access:
        message = f"Only a poll with access {access!r} has {what}; this one's is {poll.access!r}."
        raise Conflict("wrong_access", message)


def _cutoff_is_fixed(poll: Poll, now: datetime) -> bool:
    return poll.closed_by_hand or poll.state(now) in ("closed", "final")


def _earliest_cutoff(poll: Poll, now: datetime) -> datetime:
    return min(filter(None, (poll.closes_at, now + _CACHE_LIFETIME)))


def _new_cutoff(poll: Poll, wanted: datetime | None, now: datetime) -> datetime | None:
    if _cutoff_is_fixed(poll, now):
        raise Conflict("poll_closed", "This poll is closed, so closes_at cannot change.")
    if wanted and wanted < now - _SENDER_DELAY:
        message = "closes_at is in the past. To stop the vote now, close the poll."
        raise Invalid("closes_in_past", message, field="closes_at")
    return wanted and max(wanted, _earliest_cutoff(poll, now))


def _check_order(opens_at: datetime, closes_at: datetime | None) -> None:
    if closes_at and closes_at <= opens_at:
        message = "closes_at must be later than opens_at."
        raise Invalid("closes_before_opens", message, field="closes_at")


def _utc(name: str, moment: datetime | None) -> datetime | None:
    if moment and moment.year not in _YEARS:
        message = f"{name} must be in the years {_YEARS[0]} to {_YEARS[-1]}."
        raise Invalid("field_invalid", message, field=name)
    return moment and moment.astimezone(UTC)
