"""Caches polls for a moment. A refusal is checked again against a fresh read."""

from collections.abc import Callable
from typing import TypeVar

from tallystream import limits
from tallystream.cache import Cache
from tallystream.errors import Refusal
from tallystream.polls import store
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime

T = TypeVar("T")

_REFRESH_GAP_SECONDS = 0.025


class PollCache:
    def __init__(self, runtime: Runtime, seconds: float = limits.POLL_CACHE_SECONDS) -> None:
        self._runtime = runtime
        self._copies = Cache[Poll](runtime, seconds)
        self._refreshed_at = 0.0

    def judge(self, poll_id: str, decide: Callable[[Poll], T]) -> T:
        """`decide` may run twice, so it must write nothing."""
        if copy := self._copies.peek(poll_id):
            try:
                return decide(copy)
            except Refusal:
                self._keep_gap()
        return decide(self.fresh(poll_id))

    def fresh(self, poll_id: str) -> Poll:
        return self._copies.refresh(poll_id, lambda: store.require(self._runtime, poll_id))

    def _keep_gap(self) -> None:
        """Limits the reads that a flood of refusals can cause, by waiting, never by guessing."""
        clock = self._runtime.clock
        if 0 <= (since := clock.seconds() - self._refreshed_at) < _REFRESH_GAP_SECONDS:
            clock.sleep(_REFRESH_GAP_SECONDS - since)
        self._refreshed_at = clock.seconds()
