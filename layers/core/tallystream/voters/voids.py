"""Taking voters' ballots out of the count for good."""

from msgspec import Struct

from tallystream.access import codes
from tallystream.access import store as standing
from tallystream.errors import Invalid
from tallystream.polls.keyring import PollKeys, keys_of
from tallystream.polls.lifecycle import amended, require_access
from tallystream.polls.locking import Edit, edit_poll
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime
from tallystream.voters.forms import Voids
from tallystream.voting import store as ballots


class Voided(Struct, frozen=True):
    voter: str
    had_ballot: bool


def void(runtime: Runtime, by: str, poll_id: str, form: Voids) -> list[Voided]:
    """Their codes are revoked too."""

    def plan(edit: Edit, poll: Poll) -> list[Voided]:
        after = amended(poll, "ballots cannot be voided")
        keys = keys_of(runtime, poll)
        serials = _serials(keys, form.codes)
        if form.users:
            require_access(poll, "app", "users")
        named = [keys.voter_key(subject) for subject in (*serials, *form.users)]
        voters = list(dict.fromkeys(named + form.voters))
        stored = {ballot.voter: ballot for ballot in ballots.read_many(runtime, poll.box, voters)}
        if unknown := [voter for voter in form.voters if voter not in stored]:
            message = f"voters names {unknown[0]}, who has no ballot in this poll."
            raise Invalid("field_invalid", message, field="voters")
        for voter in voters:
            ballots.void(edit, poll.box, voter)
        for serial in serials:
            standing.revoke(edit, poll, serial)
        edit.save(after, "ballots.voided", voters=voters, codes=serials)
        return [Voided(v, had_ballot=v in stored and bool(stored[v].picks)) for v in voters]

    return edit_poll(runtime, poll_id, by, plan)


def _serials(keys: PollKeys, typed_codes: list[str]) -> list[int]:
    serials = []
    for index, typed in enumerate(typed_codes):
        require_access(keys.poll, "code", "codes")
        serial = codes.serial_of(keys, typed)
        if not serial or serial > keys.poll.codes_issued:
            field = f"codes[{index}]"
            raise Invalid("field_invalid", f"{field} is not one of this poll's.", field=field)
        serials.append(serial)
    return list(dict.fromkeys(serials))
