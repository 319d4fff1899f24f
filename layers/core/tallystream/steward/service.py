"""The steward's round: sample turnout, certify and announce closed polls, purge deleted ones."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from tallystream.aws import events, files
from tallystream.aws.lease import Lease, LeaseLost
from tallystream.counting import counters
from tallystream.errors import NotFound, Unavailable
from tallystream.methods.tally import Tally, ranked
from tallystream.polls import purges
from tallystream.polls import store as polls
from tallystream.polls.locking import Edit, edit_poll
from tallystream.polls.model import Poll
from tallystream.polls.purges import Purge
from tallystream.results import store as finals
from tallystream.results import turnout
from tallystream.results.certification import certify
from tallystream.runtime import Runtime

_LEADERS_ANNOUNCED = 100


class Report(Struct):
    certified: list[str] = []
    purged: list[str] = []
    errors: list[Exception] = []  # nothing is lost by these: the next round tries again


class Steward:
    def __init__(self, runtime: Runtime, on_certified: Callable[[Poll, Tally], None]) -> None:
        """`on_certified` hears of each final result's drift from the counters, at least once."""
        self._runtime = runtime
        self._on_certified = on_certified
        self._settle = timedelta(seconds=float(runtime.setting("SETTLE_SECONDS")))
        self._sampled: set[tuple[str, int]] = set()
        self._report = Report()

    def do_round(self) -> Report:
        runtime, self._report = self._runtime, Report()
        # Read before the polls are, so that a poll counts as settled only if it was when read.
        now = runtime.now()
        due = []
        for poll_id in list(polls.on_agenda(runtime, now)):
            with self._job():
                due.append(polls.require(runtime, poll_id))
        self._sample_turnout([poll for poll in due if not poll.certified_at], now)
        for poll in due:
            with self._job():
                self._finish(poll, now)
        with self._job():
            for purge in purges.pending(runtime):
                if self._settled(purge.ordered_at, now):
                    with self._job():
                        self._purge(purge)
        return self._report

    def _settled(self, since: datetime | None, now: datetime) -> bool:
        """Whether every write that was allowed to start by then has landed or died."""
        return since is not None and now >= since + self._settle

    @contextmanager
    def _job(self) -> Iterator[None]:
        """One poll's trouble must not hold up the others."""
        try:
            yield
        except (LeaseLost, NotFound):
            pass  # another steward has taken over, or the poll has just been deleted
        except Exception as error:
            out_of_time = isinstance(error, Unavailable) and self._runtime.spare_seconds() <= 0
            if not out_of_time:
                self._report.errors.append(error)

    def _sample_turnout(self, running: list[Poll], now: datetime) -> None:
        minute = int(now.timestamp() // 60)
        self._sampled = {sample for sample in self._sampled if sample[1] == minute}
        for poll in running:
            if (poll.box.id, minute) not in self._sampled:
                with self._job():
                    ballots = max(0, counters.read(self._runtime, poll).ballots)
                    turnout.record(self._runtime, poll.box, minute, ballots)
                    self._sampled.add((poll.box.id, minute))

    def _finish(self, poll: Poll, now: datetime) -> None:
        if not poll.certified_at and self._settled(poll.closes_at, now):
            lease = Lease(self._runtime, poll.box.id)
            if not lease.acquire():
                return
            with lease.released_on_error():
                current = polls.read(self._runtime, poll.id)
                if not (isinstance(current, Poll) and _same_close(current, poll)):
                    lease.end()
                    return
                if not certify(self._runtime, current, lease):
                    lease.release()
                    return
            poll = polls.require(self._runtime, poll.id)
        if poll.certified_at and not poll.announced:
            self._announce(poll)

    def _announce(self, poll: Poll) -> None:
        """The poll stays on the agenda until this is done, so a crash only repeats the event."""
        runtime = self._runtime
        files.delete_under(runtime, files.runs(poll.box.id))
        final = finals.read(runtime, poll.box)
        results = ranked(final.tally, poll.standing_entries, final=True)
        self._on_certified(poll, final.drift)
        detail: dict[str, object] = {
            "poll": poll.id,
            "title": poll.title,
            "certified_at": poll.certified_at,
            "results_public": poll.results_public,
            "ballots": results.ballots,
            "leaders": results.entries[:_LEADERS_ANNOUNCED],
            "counters_agreed": not final.drift,
            "archive": {"bucket": files.bucket(runtime), "key": final.archive.key},
            "archive_sha256": final.archive.sha256,
        }
        events.publish(runtime, "Poll Certified", detail)

        def plan(edit: Edit, current: Poll) -> None:
            if current.box == poll.box:
                edit.save(replace(current, announced=True))

        edit_poll(runtime, poll.id, "steward", plan)
        self._report.certified.append(poll.id)

    def _purge(self, purge: Purge) -> None:
        lease = Lease(self._runtime, purge.box.id)
        if lease.acquire():
            with lease.released_on_error():
                purges.remove(self._runtime, purge, lease.heartbeat)
                lease.end(lambda transaction: purges.complete(transaction, purge))
            self._report.purged.append(purge.box.poll_id)


def _same_close(current: Poll, seen: Poll) -> bool:
    return not current.certified_at and (current.box, current.closes_at) == (
        seen.box,
        seen.closes_at,
    )
