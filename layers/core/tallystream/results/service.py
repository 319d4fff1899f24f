"""Results and turnout, for any number of viewers at a fixed cost."""

from collections.abc import Callable

from msgspec import UNSET, Struct, UnsetType

from tallystream.cache import Cache
from tallystream.counting import counters
from tallystream.errors import Forbidden
from tallystream.limits import COUNTS_CACHE_SECONDS, RESULTS_CACHE_SECONDS
from tallystream.methods.rules.base import Stance
from tallystream.methods.rules.motion import STANCES
from tallystream.methods.tally import Results, ranked
from tallystream.permissions import Permission, Principal
from tallystream.polls.cache import PollCache
from tallystream.polls.lifecycle import check_unsealed
from tallystream.polls.model import Poll
from tallystream.polls.questions import place_of
from tallystream.results import store, turnout
from tallystream.results.turnout import Sample
from tallystream.runtime import Runtime


class ResultsView(Results, frozen=True):
    question: str | UnsetType = UNSET
    motion: dict[Stance, int] | UnsetType = UNSET


class Turnout(Struct, frozen=True):
    poll: Poll
    ballots: int
    series: list[Sample]
    earlier: str | None


def results_of(runtime: Runtime, poll: Poll, place: int = 0) -> ResultsView:
    question, final = poll.questions[place], poll.certified_at is not None
    if final:
        tally = store.read(runtime, poll.box).tally
    else:
        tally = poll.tally(place, counters.read(runtime, poll, place))
    results = ranked(tally, poll.standing_entries(question), final=final)
    stances = {stance: max(0, tally.points.get(id, 0)) for stance, id in STANCES.items()}
    return ResultsView(
        results.final,
        results.ballots,
        results.entries,
        question=question.id if len(poll.questions) > 1 else UNSET,
        motion=UNSET if question.rule.has_entries else stances,
    )


class Viewing:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._polls = runtime, runtime.kept(PollCache)
        self._results = Cache[ResultsView](runtime, COUNTS_CACHE_SECONDS)
        self._ballots = Cache[int](runtime, COUNTS_CACHE_SECONDS)
        self._series = turnout.Series(runtime)

    def results(
        self, poll_id: str, question_id: str | None, viewer: Callable[[], Principal] | None
    ) -> ResultsView:
        """`viewer` is asked only about hidden results, because that costs a call."""

        def visible(poll: Poll) -> Poll:
            check_unsealed(poll)
            if not (poll.results_public or (viewer and viewer().may(Permission.AUDIT))):
                when = "the poll is final" if poll.results == "after_close" else "they are revealed"
                raise Forbidden("results_hidden", f"The results are hidden until {when}.")
            return poll

        # An organiser who has just changed the poll expects to see the change.
        copy = self._polls.current(poll_id) if viewer else self._recent(poll_id)
        poll = self._polls.judge(copy, visible)
        return self._counted(poll, place_of(poll, question_id))

    def turnout(self, poll_id: str, before: str | None, *, with_series: bool) -> Turnout:
        poll = self._recent(poll_id)
        series, earlier = self._series.page(poll.box, before) if with_series else ([], None)
        if len(poll.questions) == 1:
            ballots = self._counted(poll, 0).ballots
        else:
            ballots = self._ballots.get(poll.box.id, lambda: counters.ballots(self._runtime, poll))
        return Turnout(poll, ballots, series, earlier)

    def _recent(self, poll_id: str) -> Poll:
        return self._polls.recent(poll_id, RESULTS_CACHE_SECONDS)

    def _counted(self, poll: Poll, place: int) -> ResultsView:
        return self._results.get(
            (poll.uid, poll.revision, place), lambda: results_of(self._runtime, poll, place)
        )
