"""The stored ballots counted again, a page at a time, for comparison with the live counters."""

from collections import Counter

from msgspec import Struct

from tallystream.counting import counters
from tallystream.methods.picks import Picks
from tallystream.methods.tally import Tally
from tallystream.polls import store as polls
from tallystream.polls.keyring import keys_of
from tallystream.polls.lifecycle import check_unsealed
from tallystream.runtime import Runtime
from tallystream.voting import store as ballots
from tallystream.voting.cursors import Cursors

# A page ends by its work and not by the clock, so the same ballots always make the same pages.
_PAGE_BALLOTS = 20_000
_PAGE_CHARACTERS = 4_000_000
# The list of voters shows whose ballots a page holds, so a short last one joins the one before.
_FEWEST_BALLOTS = 200


class RecountPage(Struct, frozen=True):
    ballots: Tally  # of this page alone
    counters: Tally | None  # read after the last page
    next: str | None


def page(runtime: Runtime, poll_id: str, cursor: str | None) -> RecountPage:
    poll = polls.require(runtime, poll_id)
    check_unsealed(poll)
    cursors = Cursors(keys_of(runtime, poll), "recount")
    copies: Counter[Picks] = Counter()
    beyond: Counter[Picks] = Counter()
    characters, end = 0, None
    for picks, rest in ballots.contributions(runtime, poll.box, cursors.position(cursor)):
        (beyond if end else copies).update(picks)
        characters += sum(map(len, picks))
        if beyond.total() >= _FEWEST_BALLOTS:
            return RecountPage(Tally.of(copies), None, cursors.at(end))
        is_full = copies.total() >= _PAGE_BALLOTS or characters >= _PAGE_CHARACTERS
        if not end and is_full and copies.total() >= _FEWEST_BALLOTS:
            end = rest
    return RecountPage(Tally.of(copies + beyond), counters.read(runtime, poll), None)
