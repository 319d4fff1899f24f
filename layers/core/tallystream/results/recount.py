"""The stored ballots counted again, a page at a time, for comparison with the live counters."""

from collections import Counter

from msgspec import Struct

from tallystream.counting import counters
from tallystream.methods.picks import Picks
from tallystream.methods.tally import Tally
from tallystream.polls import store as polls
from tallystream.runtime import Runtime
from tallystream.voting import cursors
from tallystream.voting import store as ballots

_PAGE_BALLOTS = 20_000


class RecountPage(Struct, frozen=True):
    ballots: Tally  # of this page alone
    counters: Tally | None  # read after the last page
    next: str | None


def page(runtime: Runtime, poll_id: str, cursor: str | None) -> RecountPage:
    poll = polls.require(runtime, poll_id)
    copies: Counter[Picks] = Counter()
    for picks, rest in ballots.contributions(
        runtime, poll.box, cursors.position_of(poll.box, cursor)
    ):
        copies.update(picks)
        if rest and copies.total() >= _PAGE_BALLOTS:
            return RecountPage(Tally.of(copies), None, cursors.cursor_at(poll.box, rest))
    return RecountPage(Tally.of(copies), counters.read(runtime, poll), None)
