"""What an instance remembers between requests."""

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

    def peek(self, key: Hashable) -> T | None:
        if kept := self._kept.get(key):
            read_at, value = kept
            if 0 <= self._clock.seconds() - read_at < self._lifetime_seconds:
                return value
        return None

    def get(self, key: Hashable, read: Callable[[], T]) -> T:
        value = self.peek(key)
        return self.refresh(key, read) if value is None else value

    def refresh(self, key: Hashable, read: Callable[[], T]) -> T:
        # Age runs from before the read, so a slow reply cannot stretch a copy's life.
        read_at = self._clock.seconds()
        self._kept.pop(key, None)
        value = read()
        if len(self._kept) >= self._most_kept:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = (read_at, value)
        return value
