"""A voter is an opaque key, which says nothing about the person without the poll's secret."""

import hmac

from tallystream.polls.model import Poll


def voter_key(poll: Poll, subject: str) -> str:
    """The subject is a code's serial, an app's user id, or a random name for a browser."""
    message = f"voter:{poll.access}:{subject}".encode(errors="surrogatepass")
    return hmac.digest(poll.secret, message, "sha256")[:16].hex()
