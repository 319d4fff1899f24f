"""Says whose token a request carries."""

from contextlib import suppress

from tallystream.access import tokens
from tallystream.aws import secrets
from tallystream.errors import Unauthenticated
from tallystream.http.requests import Request
from tallystream.permissions import PUBLIC, Permission, Principal
from tallystream.polls import store
from tallystream.polls.model import Poll

# How long a rotated secret's tokens may still be accepted.
_KEY_CACHE_SECONDS = 60


def identify(request: Request) -> Principal:
    runtime, token = request.runtime, request.token
    key = secrets.read(runtime, "SIGNING_SECRET", _KEY_CACHE_SECONDS)
    try:
        return Principal(tokens.organiser_of(token, key, runtime.now()), frozenset(Permission))
    except Unauthenticated:
        poll_id = request.path.get("poll") or tokens.claimed_poll(token)
        poll = store.read(runtime, poll_id) if poll_id else None
        with suppress(Unauthenticated):
            if isinstance(poll, Poll) and tokens.voter_of(token, poll, runtime.now()):
                return PUBLIC
        raise
