"""Which ballots a poll takes."""

from msgspec import UNSET
from msgspec.structs import asdict

from tallystream import limits
from tallystream.errors import Invalid
from tallystream.methods import picks as spelling
from tallystream.methods.picks import Picks
from tallystream.polls.model import Poll
from tallystream.voting.forms import BallotForm


def picks_of(form: BallotForm, poll: Poll) -> Picks:
    """The form's picks, if they keep the poll's rule and name its entries."""
    sent = {name: value for name, value in asdict(form).items() if value is not UNSET}
    if len(sent) != 1:
        message = "Send either choices or points. An empty one withdraws the ballot."
        raise Invalid("wrong_answer_kind", message)
    ((name, value),), field = sent.items(), poll.rule.field
    if value and name != field:
        raise Invalid("wrong_answer_kind", f"This poll takes {field}, not {name}.")
    given = poll.rule.given(form)
    for entry in given:
        if entry > poll.entry_count:
            message = f"{field} names entry {entry}, which is not in this poll."
            raise Invalid("entry_unknown", message, entry=entry)
    if sum(map(bool, given.values())) > (most := limits.PICKS_PER_BALLOT):
        raise Invalid("too_many_choices", f"{field} may name at most {most} entries.", limit=most)
    return spelling.spell(given)


def check_standing(picks: Picks, poll: Poll) -> None:
    for entry, _ in spelling.read(picks):
        if entry in poll.withdrawn:
            message = f"{poll.rule.field} names entry {entry}, which has been withdrawn."
            raise Invalid("entry_withdrawn", message, entry=entry)
