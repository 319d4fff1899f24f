"""Issues and mails a roll with the `tally` command, against `tally dev` and its SMTP server."""

import csv
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import httpx
from msgspec import Struct

from benchmarks import saved
from tally.output import print_table

_TALLY = (sys.executable, "-m", "tally")
_NAMES = ("Ann", "Zoë", "Łukasz", "José", "Bo", "Müller", "O'Neill", "Nguyễn", "Example")
_GROUPS, _WEIGHTS = 18, (1, 1, 1, 2, 5)
_NOISE = 1.2
_TIMES = "\N{MULTIPLICATION SIGN}"
_METHOD = (
    "`make bench-roll` runs each `tally` command once, as a process of its own, against `tally "
    "dev` and its SMTP server on the same machine, with no rate limit. The members are in 18 "
    "groups and have three weights, and the messages that arrive are counted. CPU and memory are "
    "the command's alone. Linear is taken to be within a fifth of the growth in members."
)


class Step(Struct, frozen=True):
    step: str
    members: int
    seconds: float  # with the stack and the mail server, which share this machine
    cpu_seconds: float  # of the command alone
    peak_mb: float


@click.command()
@click.argument("sizes", type=click.IntRange(min=100), nargs=2, default=(9_000, 90_000))
@click.option("--json", "json_path", type=click.Path(path_type=Path))
def main(sizes: tuple[int, ...], json_path: Path | None) -> None:
    setting = saved.Setting.now()
    with _stack() as (environment, mailbox):
        steps = [step for n in sizes for step in _run(n, environment, mailbox)]
    rows = [
        {
            "Step": step.step,
            "Members": step.members,
            "Seconds": round(step.seconds, 1),
            "CPU seconds": round(step.cpu_seconds, 1),
            "Peak MB": round(step.peak_mb),
        }
        for step in steps
    ]
    goals = [_goal(steps, name) for name in ("issue", "mail")]
    print_table([*rows[0]], ([*row.values()] for row in rows))
    print_table([*goals[0]], ([*goal.values()] for goal in goals))
    if json_path:
        report = {"goals": goals, "method": _METHOD, "tables": {"A roll": rows}}
        saved.write(json_path, {"setting": setting} | report)


def _goal(steps: list[Step], name: str) -> dict[str, object]:
    small, large = (step for step in steps if step.step == name)
    size = large.members / small.members
    time_grows, memory_grows = large.seconds / small.seconds, large.peak_mb / small.peak_mb
    return {
        "what": f"A roll of {large.members:,} against one of {small.members:,}: {name}",
        "goal": f"time and memory \N{LESS-THAN OR EQUAL TO} {size * _NOISE:.0f}{_TIMES}",
        "measured": f"{large.seconds:.1f} s ({time_grows:.1f}{_TIMES}), "
        f"{large.peak_mb:.0f} MB ({memory_grows:.1f}{_TIMES})",
        "met": max(time_grows, memory_grows) <= size * _NOISE,
    }


def _run(members: int, environment: dict[str, str], mailbox: Path) -> Iterator[Step]:
    poll = f"roll-{members}"
    issue = f"codes issue {poll} --roll members.csv -o roll.csv"
    mail = f"codes mail {poll} roll.csv --from vote@example.org --yes"
    with TemporaryDirectory() as name:
        folder = Path(name)

        def timed(step: str, command: str, messages: int = 0) -> Step:
            began = time.perf_counter()
            words = [*_TALLY, *command.split()]
            with subprocess.Popen(words, cwd=folder, env=environment, stdout=sys.stderr) as process:
                _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            if status or _emptied(mailbox) != messages:
                raise RuntimeError(f"tally {command} failed, or did not send {messages} messages.")
            peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Step(step, members, seconds, usage.ru_utime + usage.ru_stime, peak_mb)

        timed("create", f"polls create {poll} --title Assemblée --language fr --closes +14d")
        _write_members(folder / "members.csv", members)
        yield timed("issue", issue)
        yield timed("mail", mail, members)
        everyone = members + members // 100
        _write_members(folder / "members.csv", everyone)
        yield timed("issue to 1% more", issue)
        yield timed("mail those", mail, everyone - members)
        yield timed("list who has voted", f"codes list {poll} --voted --roll roll.csv")


def _write_members(path: Path, count: int) -> None:
    draw = random.Random(1)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(("name", "email", "group", "weight"))
        for n in range(count):
            name, group = " ".join(draw.sample(_NAMES, 2)), f"District {draw.randrange(_GROUPS)}"
            rows.writerow((name, f"member.{n}@example.org", group, draw.choice(_WEIGHTS)))


def _emptied(mailbox: Path) -> int:
    """How many messages it held. One by one: a child's peak memory starts from this process's."""
    count = 0
    with os.scandir(mailbox) as messages:
        for message in messages:
            Path(message).unlink()
            count += 1
    return count


@contextmanager
def _stack() -> Iterator[tuple[dict[str, str], Path]]:
    command = [*_TALLY, "dev", "--port", "0", "--no-demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            variables: dict[str, str] = {}
            for line in process.stdout or ():
                variables.update(re.findall(r"(TALLY_\w+)=(\S+)", line))
                if "TALLY_TOKEN" in variables:
                    break
            headers = {"authorization": f"Bearer {variables['TALLY_TOKEN']}"}
            url = f"{variables['TALLY_URL']}/_local/stack"
            outputs = httpx.get(url, headers=headers, trust_env=False).json()["outputs"]
            yield {**os.environ, **variables}, Path(outputs["Mailbox"])
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
