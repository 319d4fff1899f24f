"""Simulated time. One task runs at a time, until it sleeps, so a seed fixes every interleaving."""

import heapq
from collections.abc import Callable
from functools import partial
from itertools import count

from greenlet import GreenletExit, getcurrent, greenlet

_START_SECONDS = 1_800_000_000.0


class Scheduler:
    def __init__(self) -> None:
        self._seconds = _START_SECONDS
        self._waiting: list[tuple[float, int, greenlet]] = []
        self._order = count()
        self._main = getcurrent()
        self._abandoned = False

    def now(self) -> float:
        return self._seconds

    @property
    def elapsed_seconds(self) -> float:
        return self._seconds - _START_SECONDS

    def spawn(self, task: Callable[..., object], *arguments: object, after: float = 0) -> None:
        self._wake(greenlet(partial(task, *arguments), self._main), after)

    def sleep(self, seconds: float) -> None:
        if self._abandoned:
            raise GreenletExit
        self._wake(getcurrent(), seconds)
        self._main.switch()

    def run(self) -> None:
        """Returns when every task has ended. A task's exception ends them all."""
        try:
            while self._waiting:
                self._seconds, _, task = heapq.heappop(self._waiting)
                task.switch()
        finally:
            self._abandoned = bool(self._waiting)
            while self._waiting:
                self._waiting.pop()[2].throw()

    def _wake(self, task: greenlet, seconds: float) -> None:
        heapq.heappush(self._waiting, (self._seconds + seconds, next(self._order), task))
