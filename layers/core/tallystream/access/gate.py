"""Says whose token a request carries. A junk token costs no read beyond the cached poll."""

from contextlib import suppress

from tallystream.access import tokens
from tallystream.aws import secrets
from tallystream.errors import Forbidden, NotFound, Unauthenticated
from tallystream.http.requests import Request
from tallystream.permissions import PUBLIC, ROLES, Permission, Principal
from tallystream.polls.cache import PollCache
from tallystream.polls.keyring import PollKeys, keys_of

# How long a rotated secret's tokens may still be accepted.
_KEY_CACHE_SECONDS = 60


def identify(request: Request) -> Principal:
    runtime, token = request.runtime, request.token
    claims = tokens.unverified_claims(token)
    asked_about = request.path.get("poll") or request.event.query_string_parameters.get("poll")
    if claims.get("staff") is True and (keys := _keys(request, claims.get("poll"))):
        return _staff_member(request, keys, asked_about)
    stack_key = secrets.read(runtime, "SIGNING_SECRET", _KEY_CACHE_SECONDS)
    try:
        name = tokens.organiser_of(token, stack_key, runtime.now())
    except Unauthenticated:
        with suppress(Unauthenticated):
            keys = _keys(request, asked_about or claims.get("poll")) if claims else None
            if keys and tokens.voter_claims(token, keys, runtime.now()):
                return PUBLIC
        raise
    return Principal(name, "organiser", None, frozenset(Permission))


def _staff_member(request: Request, keys: PollKeys, asked_about: str | None) -> Principal:
    staff_id = tokens.staff_id_of(request.token, keys, request.runtime.now())
    poll = request.runtime.kept(PollCache).current(keys.poll.id, trusted=True)
    member = next((member for member in poll.staff if member.id == staff_id), None)
    if not member:
        raise tokens.invalid("This token has been revoked.")
    if asked_about not in (None, poll.id):
        raise Forbidden("not_permitted", f"This token is for the poll {poll.id!r} only.")
    return Principal(member.name, member.role, poll.id, ROLES[member.role])


def _keys(request: Request, poll_id: object) -> PollKeys | None:
    if isinstance(poll_id, str):
        with suppress(NotFound):
            return keys_of(request.runtime, request.runtime.kept(PollCache).recent(poll_id))
    return None
