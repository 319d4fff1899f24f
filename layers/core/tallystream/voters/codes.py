"""Handing out what lets people vote: codes, and an app's key."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from tallystream import limits
from tallystream.access import codes, tokens
from tallystream.access import store as standing
from tallystream.errors import Invalid
from tallystream.polls.keyring import PollKeys, keys_of
from tallystream.polls.lifecycle import require_access
from tallystream.polls.locking import Edit, edit_poll
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime


class Codes(Struct, frozen=True):
    first: int  # the serial number of the first; they count from 1
    codes: list[str]
    revoked: list[int]  # the serial numbers of those that are


def issue(runtime: Runtime, by: str, poll_id: str, count: int) -> Codes:
    def plan(edit: Edit, poll: Poll) -> Poll:
        require_access(poll, "code", "codes")
        after = replace(poll, codes_issued=poll.codes_issued + count)
        if after.codes_issued > limits.CODES_PER_POLL:
            message = f"count would take this poll past {limits.CODES_PER_POLL} codes."
            raise Invalid("limit_reached", message, field="count")
        edit.save(after, "codes.issued", first=poll.codes_issued + 1, count=count)
        return after

    poll = edit_poll(runtime, poll_id, by, plan)
    return _codes(keys_of(runtime, poll), poll.codes_issued - count + 1, count, revoked=())


def issued(runtime: Runtime, by: str, poll_id: str, first: int, count: int) -> Codes:
    def plan(edit: Edit, poll: Poll) -> Poll:
        require_access(poll, "code", "codes")
        edit.save(poll, "codes.fetched", first=first, count=len(_serials(poll, first, count)))
        return poll

    poll = edit_poll(runtime, poll_id, by, plan)
    return _codes(keys_of(runtime, poll), first, count, standing.revoked_serials(runtime, poll))


def app_key(runtime: Runtime, by: str, poll_id: str) -> str:
    def plan(edit: Edit, poll: Poll) -> str:
        require_access(poll, "app", "a signing key")
        edit.save(poll, "key.fetched")
        return tokens.voter_signing_key(keys_of(runtime, poll))

    return edit_poll(runtime, poll_id, by, plan)


def _serials(poll: Poll, first: int, count: int) -> range:
    return range(first, min(first + count, poll.codes_issued + 1))


def _codes(keys: PollKeys, first: int, count: int, revoked: Iterable[int]) -> Codes:
    serials = _serials(keys.poll, first, count)
    among_them = sorted(serial for serial in revoked if serial in serials)
    return Codes(first, [codes.code_for(keys, serial) for serial in serials], among_them)
