"""What an instance remembers between requests."""

import math
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from tallystream.runtime import Runtime

T = TypeVar("T")


class Cache(Generic[T]):
    def __init__(self, runtime: Runtime, lifetime_seconds: float, most_kept: int = 128) -> None:
        self._clock = runtime.clock
        self._lifetime_seconds = lifetime_seconds
        self._most_kept = most_kept
        self._kept: dict[Hashable, tuple[float, T]] = {}

    def peek(self, key: Hashable, seconds: float = math.inf) -> T | None:
        if kept := self._kept.get(key):
            read_at, value = kept
            if 0 <= self._clock.seconds() - read_at < min(seconds, self._lifetime_seconds):
                return value
        return None

    def get(self, key: Hashable, read: Callable[[], T]) -> T:
        value = self.peek(key)
        return self.refresh(key, read) if value is None else value

    def refresh(self, key: Hashable, read: Callable[[], T]) -> T:
        # Age runs from before the read, so a slow reply cannot stretch a copy's life.
        read_at = self._clock.seconds()
        value = read()  # if this fails, the copy that was there still serves
        self.forget(key)
        if len(self._kept) >= self._most_kept:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = (read_at, value)
        return value

    def swap(self, key: Hashable, value: T) -> None:
        """Changes a kept value, and not its age."""
        if kept := self._kept.get(key):
            self._kept[key] = (kept[0], value)

    def forget(self, key: Hashable) -> None:
        self._kept.pop(key, None)


class Allowance:
    """A token bucket."""

    def __init__(self, runtime: Runtime, a_second: float, at_once: int) -> None:
        self._clock, self._a_second, self._at_once = runtime.clock, a_second, at_once
        self._left, self._counted_at = float(at_once), runtime.clock.seconds()

    def take(self) -> bool:
        now = self._clock.seconds()
        earned = max(0, now - self._counted_at) * self._a_second
        self._left, self._counted_at = min(self._at_once, self._left + earned), now
        granted = self._left >= 1
        self._left -= granted
        return granted
