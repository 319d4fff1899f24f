"""Results and turnout, for any number of viewers at a fixed cost."""

from msgspec import Struct

from tallystream.cache import Cache
from tallystream.counting import counters
from tallystream.errors import Forbidden
from tallystream.limits import RESULTS_CACHE_SECONDS
from tallystream.methods.tally import Results, ranked
from tallystream.permissions import Permission, Principal
from tallystream.polls.cache import PollCache
from tallystream.polls.model import Poll
from tallystream.results import store, turnout
from tallystream.results.turnout import Sample
from tallystream.runtime import Runtime

_SERIES_CACHE_SECONDS = 5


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
        self._runtime = runtime
        self._polls = PollCache(runtime, RESULTS_CACHE_SECONDS)
        self._results = Cache[Results](runtime, RESULTS_CACHE_SECONDS)
        self._series = Cache[tuple[list[Sample], str | None]](runtime, _SERIES_CACHE_SECONDS)

    def results(self, poll_id: str, viewer: Principal) -> Results:
        def public(poll: Poll) -> Poll:
            if not poll.results_public:
                when = "the poll is final" if poll.results == "after_close" else "they are revealed"
                raise Forbidden("results_hidden", f"The results are hidden until {when}.")
            return poll

        # An organiser who has just changed the poll expects to see the change.
        if Permission.AUDIT in viewer.permissions:
            return self._counted(self._polls.fresh(poll_id))
        return self._counted(self._polls.judge(poll_id, public))

    def turnout(self, poll_id: str, before: str | None) -> Turnout:
        poll = self._polls.judge(poll_id, lambda poll: poll)
        series, earlier = self._series.get(
            (poll.box.id, before), lambda: turnout.page(self._runtime, poll.box, before)
        )
        return Turnout(poll, self._counted(poll).ballots, series, earlier)

    def _counted(self, poll: Poll) -> Results:
        return self._results.get((poll.uid, poll.revision), lambda: results_of(self._runtime, poll))
