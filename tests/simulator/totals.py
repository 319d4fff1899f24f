"""The figures of many seeds together."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from tests.simulator.faults import Fault
from tests.simulator.run import Outcome

# A run of this many seeds fails unless it tried everything.
FULL_RUNS = 1_000


class Totals:
    def __init__(self) -> None:
        self._figures: Counter[str] = Counter()
        self._call_sites: set[str] = set()
        self._crashes: Counter[tuple[str, Fault]] = Counter()
        self._fingerprint = hashlib.sha256()
        self.fired: Counter[Fault] = Counter()

    @property
    def failed(self) -> int:
        return self._figures["seeds failed"]

    def add(self, outcome: Outcome) -> None:
        self._figures.update(
            {
                "seeds": 1,
                "seeds failed": int(bool(outcome.verdict.complaints)),
                "votes accepted": outcome.votes,
                "stream records": outcome.records,
                "record deliveries": outcome.deliveries,
                "votes lost": outcome.verdict.lost,
                "votes counted twice": outcome.verdict.counted_twice,
            }
        )
        self.fired += outcome.fired
        self._call_sites |= outcome.call_sites
        self._crashes += outcome.crashes
        self._fingerprint.update(outcome.fingerprint.encode())

    def untried(self) -> list[str]:
        return [fault for fault in Fault if not self.fired[fault]] + [
            f"{crash} ({site})"
            for site in sorted(self._call_sites)
            for crash in (Fault.CRASH_BEFORE, Fault.CRASH_AFTER)
            if not self._crashes[site, crash]
        ]

    def lines(self) -> Iterator[str]:
        yield from (f"{self.fired[fault]:>11,}  {fault}" for fault in Fault)
        yield f"{len(self._call_sites):>11,}  places that call AWS"
        yield ""
        yield from (f"{amount:>11,}  {name}" for name, amount in self._figures.items())
        yield f"\nFingerprint {self._fingerprint.hexdigest()[:16]}"
