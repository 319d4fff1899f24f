"""`tally` commands, each a new process that talks to the functions over HTTP."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.rig import Rig
from benchmarks.wide.election import OPEN_POLL, PAPER_POLL, POLL, STUFFER, Size, write_files
from tally.cli import main
from tally.local import listening


class Commands:
    def __init__(self, environment: dict[str, str], folder: Path) -> None:
        self._environment, self._folder = environment, folder
        self.url = environment["TALLY_URL"]
        self.seconds: dict[str, float] = {}

    def unmeasured(self) -> list[str]:
        timed = {name.partition(",")[0] for name in self.seconds}
        return sorted(set(_names("tally", main)) - timed)

    def setting_aside(self) -> None:
        self._run("networks list", OPEN_POLL)
        self._run("networks view", f"{OPEN_POLL} {STUFFER}")
        self._run("networks set-aside", f"{OPEN_POLL} {STUFFER} --yes")

    def restoring(self) -> None:
        self._run("networks restore", f"{OPEN_POLL} {STUFFER}")

    def set_up(self, size: Size) -> None:
        write_files(self._folder, size)
        self._run("--help")
        self._run("polls create", f"{POLL} --file poll.toml --lanes {size.lanes}")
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
        self._run("entries add", f"{POLL} --title Added --cost 10")
        self._run("entries view", f"{POLL} 2")
        self._run("entries edit", f"{POLL} 2 --title Edited")
        self._run("entries withdraw", f"{POLL} 3 --yes")
        self._run("entries restore", f"{POLL} 3")
        self._run("codes revoke", f"{POLL} --serials 101-200 --yes")
        self._run("codes list", POLL)
        self._run("codes view", f"{POLL} 201")
        self._run("codes replace", f"{POLL} 201 --yes")
        self._run("staff add", f"{POLL} Ann --role observer")
        self._run("staff list", POLL)
        self._run("staff remove", f"{POLL} Ann")

    def moderating(self, ids: list[str]) -> None:
        self._run("submissions list", POLL)
        self._run("submissions view", f"{POLL} {ids[0]}")
        self._run("submissions approve", f"{POLL} {ids[0]}")
        self._run("submissions reject", f"{POLL} {ids[1]} --reason Repeat")
        self._run("submissions erase", f"{POLL} {ids[1]} --yes")
        self._run("entries erase", f"{POLL} 5 --yes")

    def entering_paper(self) -> None:
        self._run(
            "polls create", f"{PAPER_POLL} --title Paper --rule motion --certify manual", None
        )
        self._run("polls close", f"{PAPER_POLL} --yes")
        self._run("ballots import", f"{PAPER_POLL} paper.csv")

    def once_final(self, receipt: str) -> None:
        self._run("results", f"{POLL} -o results.csv", ", to a CSV file")
        self._run("archive", f"{POLL} -o archive.jsonl.gz")
        self._run("verify", f"archive.jsonl.gz --receipt {receipt}")
        self._run("export", f"{POLL} -o ballots.pb")
        self._run("count", "ballots.pb")
        self._run("polls publish", f"{POLL} --yes")
        self._run("watch", POLL, ", once final")

    def on_an_empty_poll(self) -> None:
        """Each is one route's call, and the routes are timed on the full poll."""
        create = "empty --title Empty --access app --opens +1h --closes +2h"
        self._run("polls create", create, ", scheduled")
        self._run("polls key", "empty")
        self._run("polls extend", "empty --by 1h")
        self._run("polls open", "empty")
        self._run("ballots void", "empty someone --by user --yes")
        for command in ("reveal", "clear", "delete"):
            self._run(f"polls {command}", "empty --yes")
        self._run("polls certify", f"{PAPER_POLL} --yes")
        self._run("admin")
        self._run("estimate", "--voters 1000000")

    def _run(self, command: str, arguments: str = "", remark: str | None = "") -> None:
        """With no remark at all, it only prepares another command and is not timed."""
        words = [sys.executable, "-m", "tally", *command.split(), *arguments.split()]
        began = time.perf_counter()
        done = subprocess.run(words, cwd=self._folder, env=self._environment, capture_output=True)
        if remark is not None:
            self.seconds[f"tally {command}{remark}"] = time.perf_counter() - began
        if done.returncode:
            raise RuntimeError(f"tally {command} failed: {done.stderr.decode()}")


def _names(prefix: str, command: click.Command) -> Iterator[str]:
    if not isinstance(command, click.Group):
        yield prefix
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        if member := command.get_command(context, name):
            yield from _names(f"{prefix} {name}", member)


@contextmanager
def served_commands(rig: Rig) -> Iterator[Commands]:
    routes = {route: rig.function(name) for route, name in rig.template.routes().items()}
    with listening.served(routes) as url, TemporaryDirectory() as folder:
        yield Commands({**os.environ, "TALLY_URL": url, "TALLY_TOKEN": rig.token}, Path(folder))
