"""Whoever is on call, running the code behind `tally dlq`."""

from contextlib import suppress

from tally.dlq import inbox, letters
from tally.dlq.redrive import redrive
from tallystream.errors import Unavailable
from tallystream.runtime import Runtime
from tests.simulator.cloud import Cloud
from tests.simulator.faults import Fault
from tests.simulator.functions import Functions
from tests.simulator.journal import Journal
from tests.simulator.network import Killed


class Operator:
    def __init__(self, cloud: Cloud, functions: Functions, journal: Journal) -> None:
        self._cloud = cloud
        self._functions = functions
        self._journal = journal
        self._redrives_running = 0

    def redrive(self) -> int:
        """How many records it counted."""
        counted, runtime = 0, self._runtime()
        self._cloud.weather.fired[Fault.TWO_REDRIVES] += self._redrives_running > 0
        self._redrives_running += 1
        with suppress(Killed, Unavailable), inbox.opened(runtime) as found:
            for letter in found.letters:
                result = redrive(runtime, found, letter)
                self._cloud.note("redrive:", result)
                counted += result.counted
            found.remove_spent()
        self._redrives_running -= 1
        return counted

    def read_letters(self) -> list[letters.Contents]:
        """Needs calm weather. Notes the garbage that poison letters report."""
        self._cloud.time.sleep(inbox.HOLD_SECONDS)
        while True:
            with inbox.opened(self._runtime()) as found:
                contents = [letters.read(found.text(letter) or "") for letter in found.letters]
            if not found.unseen:
                break
        for poison in (each.records[0] for each in contents if each.kind == "poison"):
            picks = poison["dynamodb"].get("NewImage", {}).get("picks", {})
            self._journal.garbage_reported.add(picks.get("S", ""))
        return contents

    def _runtime(self) -> Runtime:
        return self._functions.start("redrive", like="AggregatorFunction")[1]
