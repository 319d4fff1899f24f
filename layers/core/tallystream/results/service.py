"""Results and turnout, for any number of viewers at a fixed cost."""

from collections.abc import Callable

from msgspec import Struct

from tallystream.cache import Cache
from tallystream.counting import counters
from tallystream.errors import Forbidden
from tallystream.limits import COUNTS_CACHE_SECONDS, RESULTS_CACHE_SECONDS
from tallystream.methods.tally import Results, ranked
from tallystream.permissions import Permission, Principal
from tallystream.polls.cache import PollCache
from tallystream.polls.lifecycle import check_unsealed
from tallystream.polls.model import Poll
from tallystream.results import store, turnout
from tallystream.results.turnout import Sample
from tallystream.runtime import Runtime


class Turnout(Struct, frozen=True):
    poll: Poll
    ballots: int
    series: list[Sample]
    earlier: str | None


def results_of(runtime: Runtime, poll: Poll) -> Results:
    final = poll.certified_at is not None
    tally = store.read(runtime, poll.box).tally if final else counters.read(runtime, poll)
    return ranked(tally, poll.standing_entries, final=final)


class Viewing:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._polls = runtime, runtime.kept(PollCache)
        self._results = Cache[Results](runtime, COUNTS_CACHE_SECONDS)
        self._series = turnout.Series(runtime)

    def results(self, poll_id: str, viewer: Callable[[], Principal] | None) -> Results:
        """`viewer` is asked only about hidden results, because that costs a call."""

        def visible(poll: Poll) -> Poll:
            check_unsealed(poll)
            if not (poll.results_public or (viewer and viewer().may(Permission.AUDIT))):
                when = "the poll is final" if poll.results == "after_close" else "they are revealed"
                raise Forbidden("results_hidden", f"The results are hidden until {when}.")
            return poll

        # An organiser who has just changed the poll expects to see the change.
        copy = self._polls.current(poll_id) if viewer else self._recent(poll_id)
        return self._counted(self._polls.judge(copy, visible))

    def turnout(self, poll_id: str, before: str | None, *, with_series: bool) -> Turnout:
        poll = self._recent(poll_id)
        series, earlier = self._series.page(poll.box, before) if with_series else ([], None)
        return Turnout(poll, self._counted(poll).ballots, series, earlier)

    def _recent(self, poll_id: str) -> Poll:
        return self._polls.recent(poll_id, RESULTS_CACHE_SECONDS)

    def _counted(self, poll: Poll) -> Results:
        return self._results.get((poll.uid, poll.revision), lambda: results_of(self._runtime, poll))
