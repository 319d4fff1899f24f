"""Bearer tokens: HS256 JWTs. An organiser's is signed by the stack, a voter's by one poll."""

import hmac
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

import jwt

from tallystream.access.voter_keys import voter_key
from tallystream.errors import Unauthenticated
from tallystream.polls.model import Poll

_ALGORITHM = "HS256"
# An open poll's voter is only their token, so it must outlast the vote.
_VOTER_TOKEN_LIFETIME = timedelta(days=400)
_CLOCK_SKEW_SECONDS = 60


def organiser_token(stack_key: str, name: str, expires_at: datetime) -> str:
    return jwt.encode({"sub": name, "exp": expires_at}, stack_key, _ALGORITHM)


def organiser_of(token: str, stack_key: str, now: datetime) -> str:
    return _subject(token, stack_key, now, "an organiser's token for this stack")


def voter_signing_key(poll: Poll) -> str:
    # An app keeps its key when a rehearsal is cleared. Tokens that we issued end with their box,
    # so that a revoked code does not come back to life in the next one.
    scope = "app" if poll.access == "app" else f"{poll.access}:{poll.box.id}"
    return _derived_key(poll.secret, scope)


def voter_token(poll: Poll, subject: str, now: datetime) -> str:
    claims = {"sub": subject, "poll": poll.id, "exp": now + _VOTER_TOKEN_LIFETIME}
    return jwt.encode(claims, voter_signing_key(poll), _ALGORITHM)


def voter_of(token: str, poll: Poll, now: datetime) -> str:
    subject = _subject(token, voter_signing_key(poll), now, "a voter's token for this poll")
    return voter_key(poll, subject)


def claimed_poll(token: str) -> str | None:
    """The poll that a token says it is for, unverified."""
    try:
        poll_id = jwt.decode(token, options={"verify_signature": False}).get("poll")
    except (jwt.InvalidTokenError, UnicodeError):
        return None
    return poll_id if isinstance(poll_id, str) else None


@lru_cache(maxsize=128)
def _derived_key(secret: bytes, scope: str) -> str:
    return hmac.digest(secret, f"tokens:{scope}".encode(), "sha256").hex()


def _subject(token: str, key: str, now: datetime, wanted: str) -> str:
    try:
        claims: dict[str, Any] = jwt.decode(
            token,
            key,
            [_ALGORITHM],
            # Times are checked below, on the caller's clock. The key alone says whom it is for.
            options={
                "require": ["sub", "exp"],
                "verify_exp": False,
                "verify_nbf": False,
                "verify_iat": False,
                "verify_aud": False,
            },
        )
    except (jwt.InvalidTokenError, UnicodeError) as error:
        raise Unauthenticated("token_invalid", f"This is not {wanted}: {error}.") from None
    expires, starts = claims["exp"], claims.get("nbf", 0)
    if not (claims["sub"] and isinstance(expires, int | float) and isinstance(starts, int | float)):
        message = "The token needs a non-empty sub, and numbers for exp and nbf."
        raise Unauthenticated("token_invalid", message)
    if not now.timestamp() < expires:
        raise Unauthenticated("token_expired", "The token has expired.")
    if starts > now.timestamp() + _CLOCK_SKEW_SECONDS:
        raise Unauthenticated("token_invalid", "The token is not valid yet.")
    return str(claims["sub"])
