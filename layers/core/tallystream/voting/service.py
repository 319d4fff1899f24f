"""Casting a ballot and reading it back."""

from msgspec import Struct

from tallystream import versions
from tallystream.access.voter import Voter, voter_of
from tallystream.aws.calls import attempts
from tallystream.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable
from tallystream.methods.picks import Picks
from tallystream.polls.cache import PollCache
from tallystream.polls.keyring import keys_of
from tallystream.polls.lifecycle import check_open
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime
from tallystream.versions import Expected
from tallystream.voting import store
from tallystream.voting.forms import BallotForm
from tallystream.voting.model import Ballot
from tallystream.voting.validation import check_standing, picks_of


class Cast(Struct, frozen=True):
    poll: Poll
    voter: Voter
    ballot: Ballot
    first: bool = False


class Booth:
    """One voter's request."""

    def __init__(self, runtime: Runtime, poll_id: str, token: str, request_id: str) -> None:
        self._runtime, self._polls = runtime, runtime.kept(PollCache)
        self._poll_id, self._token, self._request_id = poll_id, token, request_id
        self._now = runtime.now()

    def read(self) -> Cast:
        poll = self._polls.recent(self._poll_id)
        voter = self._voter(poll)
        ballot = store.read(self._runtime, poll.box, voter.key)
        if not ballot:
            raise NotFound("ballot_not_found", "This voter has not voted yet.")
        _check_counted(ballot)
        return Cast(poll, voter, ballot)

    def cast(self, form: BallotForm, expected: Expected) -> Cast:
        def accept(poll: Poll) -> Cast | tuple[Poll, Voter, Picks]:
            voter = signed_in if poll is copy else self._voter(poll)
            try:
                check_open(poll, self._now)
                picks = picks_of(form, poll)
                check_standing(picks, poll)
            except (Conflict, Invalid):
                if stored := self._stored_already(poll, voter, form):
                    return Cast(poll, voter, stored)
                raise
            return poll, voter, picks

        for _ in attempts(self._runtime):
            copy = self._polls.recent(self._poll_id)
            signed_in = self._voter(copy)  # a junk token ends here, and costs no read
            accepted = self._polls.judge(copy, accept, trusted=True)
            if isinstance(accepted, Cast):
                return accepted
            poll, voter, picks = accepted
            if self._polls.begin_voting(poll):
                break
        ballot = self._store(poll, voter, picks, expected)
        first = ballot.version == 1 and ballot.request_id == self._request_id
        return Cast(poll, voter, ballot, first)

    def _voter(self, poll: Poll) -> Voter:
        return voter_of(self._token, keys_of(self._runtime, poll), self._now)

    def _store(self, poll: Poll, voter: Voter, picks: Picks, expected: Expected) -> Ballot:
        condition = expected
        for _ in attempts(self._runtime):
            written = store.write(
                self._runtime, poll.box, voter, picks, condition, self._request_id
            )
            if isinstance(written, Ballot):
                break
            stored = written.by
            if stored and stored.repeats(voter, picks):
                return stored
            if written.maybe_applied:
                # An earlier attempt may have landed and been replaced since. A 4xx would deny that.
                raise Unavailable("The ballot may or may not have been stored.")
            if stored:
                _check_counted(stored)
            if not (stored and expected == "*"):
                raise versions.refusal(expected, stored.version if stored else None, "ballot")
            # The stored ballot has a later stamp, but this request is no straggler: replace it.
            condition = frozenset({stored.version})
        assert isinstance(written, Ballot)
        return written

    def _stored_already(self, poll: Poll, voter: Voter, form: BallotForm) -> Ballot | None:
        """A retry of a ballot that got in before the close, or before its entry was withdrawn."""
        try:
            picks = picks_of(form, poll)
        except Invalid:
            return None
        stored = store.read(self._runtime, poll.box, voter.key)
        return stored if stored and stored.repeats(voter, picks) else None


def _check_counted(ballot: Ballot) -> None:
    if ballot.voided:
        raise Forbidden("ballot_voided", "An organiser has voided this voter's ballot.")
