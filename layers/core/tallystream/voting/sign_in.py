"""Giving a voter their token."""

from tallystream.access import codes, tokens
from tallystream.access import store as standing
from tallystream.errors import Forbidden, Invalid
from tallystream.polls.cache import PollCache
from tallystream.polls.keyring import PollKeys, keys_of
from tallystream.runtime import Runtime
from tallystream.voting.forms import SignIn


def sign_in(runtime: Runtime, poll_id: str, form: SignIn) -> str:
    keys = keys_of(runtime, runtime.kept(PollCache).recent(poll_id))
    match keys.poll.access:
        case "app":
            message = "This poll's voters get their tokens from the organiser's app."
            raise Forbidden("app_token_required", message)
        case "open":
            if form.code is not None:
                message = "This poll is open to all, and takes no code."
                raise Invalid("field_invalid", message, field="code")
            return tokens.voter_token(keys, runtime.new_id(16), runtime.now())
    return _with_code(runtime, keys, form.code)


def _with_code(runtime: Runtime, keys: PollKeys, typed: str | None) -> str:
    if typed is None:
        raise Forbidden("code_required", "This poll needs a code.")
    serial, poll = codes.serial_of(keys, typed), keys.poll
    if serial and serial > poll.codes_issued:
        # Only a genuine code gets this far, so junk never costs a read.
        poll = runtime.kept(PollCache).current(poll.id, trusted=True)
    if not serial or serial > poll.codes_issued:
        raise Forbidden("code_unknown", "That code is not one of this poll's.")
    if standing.is_revoked(runtime, poll, serial):
        raise Forbidden("code_revoked", "That code has been revoked.")
    return tokens.voter_token(keys, str(serial), runtime.now(), jti=runtime.new_id(12))
