"""`tally` commands, each a new process that talks to the functions over HTTP."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rig import Rig
from benchmarks.wide.election import MOST_CHOICES, POLL, Size, write_catalog
from tally.local import listening


class Commands:
    def __init__(self, environment: dict[str, str], folder: Path) -> None:
        self._environment, self._folder = environment, folder
        self.url = environment["TALLY_URL"]
        self.seconds: dict[str, float] = {}

    def set_up(self, size: Size) -> None:
        write_catalog(self._folder / "entries.csv", size)
        self._run("--help")
        rule = f"--rule approval --max-choices {MOST_CHOICES} --lanes {size.lanes}"
        self._run("polls create", f"{POLL} --title Wide --results live {rule}")
        self._run("entries import", f"{POLL} entries.csv")
        self._run("entries import", f"{POLL} entries.csv", ", again")
        self._run("codes issue", f"{POLL} {size.codes} -o codes.csv")
        self._run("codes export", f"{POLL} -o again.csv")
        cards = f"{POLL} -o cards.html --serials 1-{size.codes // 100}"
        self._run("codes export", cards, ", a hundredth as QR cards")

    def while_open(self) -> None:
        self._run("polls list")
        for command in ("polls view", "polls history", "entries list", "ballots list"):
            self._run(command, POLL)
        for command in ("results", "turnout", "recount"):
            self._run(command, POLL)
        self._run("polls edit", f"{POLL} --title Wider")
        self._run("entries add", f"{POLL} --title Added")
        self._run("entries view", f"{POLL} 2")
        self._run("entries edit", f"{POLL} 2 --title Edited")
        self._run("entries withdraw", f"{POLL} 3 --yes")
        self._run("entries restore", f"{POLL} 3")
        self._run("codes revoke", f"{POLL} --serials 101-200 --yes")

    def once_final(self) -> None:
        self._run("results", f"{POLL} -o results.csv", " -o FILE.csv")
        self._run("archive", f"{POLL} -o archive.jsonl.gz")
        self._run("verify", "archive.jsonl.gz")
        self._run("watch", POLL, ", once final")

    def on_an_empty_poll(self) -> None:
        """Each is one route's call, and the routes are timed on the full poll."""
        create = "empty --title Empty --access app --opens +1h --closes +2h"
        self._run("polls create", create, ", scheduled")
        self._run("polls key", "empty")
        self._run("polls extend", "empty --by 1h")
        self._run("polls open", "empty")
        self._run("ballots void", "empty someone --by user --yes")
        for command in ("reveal", "close", "clear", "delete"):
            self._run(f"polls {command}", "empty --yes")
        self._run("admin")

    def _run(self, command: str, arguments: str = "", remark: str = "") -> None:
        words = [sys.executable, "-m", "tally", *command.split(), *arguments.split()]
        began = time.perf_counter()
        done = subprocess.run(words, cwd=self._folder, env=self._environment, capture_output=True)
        self.seconds[f"tally {command}{remark}"] = time.perf_counter() - began
        if done.returncode:
            raise RuntimeError(f"tally {command} failed: {done.stderr.decode()}")


@contextmanager
def served_commands(rig: Rig) -> Iterator[Commands]:
    routes = {route: rig.function(name) for route, name in rig.template.routes().items()}
    with listening.served(routes) as url, TemporaryDirectory() as folder:
        yield Commands({**os.environ, "TALLY_URL": url, "TALLY_TOKEN": rig.token}, Path(folder))
