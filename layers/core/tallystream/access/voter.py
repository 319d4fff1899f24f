"""The voter behind a token."""

from datetime import datetime
from hashlib import blake2b

from msgspec import Struct

from tallystream.access import tokens
from tallystream.polls.keyring import PollKeys


class Voter(Struct, frozen=True):
    key: str  # opaque: it says nothing about the person without the poll's keys
    subject: str
    # In a code poll, a digest of the token. Whoever issued or printed a code can sign in with it
    # too, so picks go back only to the sign-in that cast them.
    sign_in: str | None = None
    from_format_1: bool = False  # the token, which may then read a ballot that names no sign-in


def voter_of(token: str, keys: PollKeys, now: datetime) -> Voter:
    claims = tokens.voter_claims(token, keys, now)
    subject = claims["sub"]
    if keys.poll.access != "code":
        return Voter(keys.voter_key(subject), subject)
    sign_in = blake2b(token.encode(), digest_size=12, person=b"sign-in").hexdigest()
    return Voter(keys.voter_key(subject), subject, sign_in, from_format_1="jti" not in claims)
