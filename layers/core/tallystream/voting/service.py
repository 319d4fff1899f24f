"""What a voter does: get a token, cast a ballot, read it back."""

from msgspec import Struct

from tallystream import versions
from tallystream.access import codes, tokens
from tallystream.access import store as standing
from tallystream.aws.calls import attempts
from tallystream.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable
from tallystream.methods.picks import Picks
from tallystream.polls.cache import PollCache
from tallystream.polls.lifecycle import check_open
from tallystream.polls.model import Box, Poll
from tallystream.runtime import Runtime
from tallystream.versions import Expected
from tallystream.voting import store as ballots
from tallystream.voting.forms import BallotForm
from tallystream.voting.model import Ballot
from tallystream.voting.validation import check_standing, picks_of

_VOIDED = "An organiser has voided this voter's ballot."


class Cast(Struct, frozen=True):
    poll: Poll
    ballot: Ballot
    first: bool = False


class Voting:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._polls = PollCache(runtime)

    def admit(self, poll_id: str, code: str | None) -> str:
        def issue(poll: Poll) -> str:
            return tokens.voter_token(poll, self._subject(poll, code), self._runtime.now())

        return self._polls.judge(poll_id, issue)

    def cast(
        self, poll_id: str, token: str, form: BallotForm, expected: Expected, request_id: str
    ) -> Cast:
        now = self._runtime.now()

        def accept(poll: Poll) -> Cast | tuple[Poll, str, Picks]:
            voter = tokens.voter_of(token, poll, now)
            try:
                check_open(poll, now)
                picks = picks_of(form, poll)
                check_standing(picks, poll)
            except (Conflict, Invalid):
                if stored := self._stored_already(poll, voter, form):
                    return Cast(poll, stored)
                raise
            return poll, voter, picks

        accepted = self._polls.judge(poll_id, accept)
        if isinstance(accepted, Cast):
            return accepted
        poll, voter, picks = accepted
        ballot = self._store(poll.box, voter, picks, expected, request_id)
        return Cast(poll, ballot, first=ballot.version == 1 and ballot.request_id == request_id)

    def ballot(self, poll_id: str, token: str) -> Cast:
        def identify(poll: Poll) -> tuple[Poll, str]:
            return poll, tokens.voter_of(token, poll, self._runtime.now())

        poll, voter = self._polls.judge(poll_id, identify)
        ballot = ballots.read(self._runtime, poll.box, voter)
        if not ballot:
            raise NotFound("ballot_not_found", "This voter has not voted yet.")
        if ballot.voided:
            raise Forbidden("ballot_voided", _VOIDED)
        return Cast(poll, ballot)

    def _store(
        self, box: Box, voter: str, picks: Picks, expected: Expected, request_id: str
    ) -> Ballot:
        condition = expected
        for _ in attempts(self._runtime):
            written = ballots.write(self._runtime, box, voter, picks, condition, request_id)
            if isinstance(written, Ballot):
                break
            stored = written.by
            if stored and not stored.voided and stored.picks == picks:
                return stored
            if written.maybe_applied:
                # An earlier attempt may have landed and been replaced since. A 4xx would deny that.
                raise Unavailable("The ballot may or may not have been stored.")
            if stored and stored.voided:
                raise Forbidden("ballot_voided", _VOIDED)
            if not (stored and expected == "*"):
                raise versions.refusal(expected, stored.version if stored else None, "ballot")
            # The stored ballot has a later stamp, but this request is no straggler: replace it.
            condition = frozenset({stored.version})
        assert isinstance(written, Ballot)
        return written

    def _subject(self, poll: Poll, code: str | None) -> str:
        if poll.access == "app":
            message = "This poll's voters get their tokens from the organiser's app."
            raise Forbidden("app_token_required", message)
        if poll.access == "open":
            if code is not None:
                raise Invalid("field_invalid", "This poll is open to all, and takes no code.")
            return self._runtime.new_id(16)
        if code is None:
            raise Forbidden("code_required", "This poll needs a code.")
        serial = codes.serial_of(poll, code)
        if serial is None:
            raise Forbidden("code_unknown", "That code is not one of this poll's.")
        if standing.is_revoked(self._runtime, poll, serial):
            raise Forbidden("code_revoked", "That code has been revoked.")
        return str(serial)

    def _stored_already(self, poll: Poll, voter: str, form: BallotForm) -> Ballot | None:
        """A retry of a ballot that got in before the close, or before its entry was withdrawn."""
        try:
            picks = picks_of(form, poll)
        except Invalid:
            return None
        stored = ballots.read(self._runtime, poll.box, voter)
        return stored if stored and not stored.voided and stored.picks == picks else None
