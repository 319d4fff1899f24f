"""What reaches the screen, with the installed command on a real pseudo-terminal."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

from tests.cli.organiser import Tally, written
from tests.support.process import TALLY

HOSTILE = "[/b][red]x\x1b]0;owned\x07\x9b2J\u202e"


@contextmanager
def on_terminal(tally, *arguments):
    """The process, the keyboard, and a function that reads the screen until it shows some text."""
    ours, theirs = pty.openpty()
    env = tally.process_environment | {"COLUMNS": "60", "TERM": "xterm", "PYTHONUTF8": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([TALLY, *arguments], env=env, **streams) as process:
        os.close(theirs)
        shown = bytearray()

        def screen(until=None):
            with suppress(OSError):  # Linux's way to say that the command has ended
                while not (until and until.encode() in shown):
                    assert select.select([ours], [], [], 60)[0], shown
                    if not (chunk := os.read(ours, 4096)):
                        break
                    shown.extend(chunk)
            return shown.decode(errors="ignore")

        try:
            yield process, ours, screen
        finally:
            process.kill()
            os.close(ours)


def is_harmless(text):
    return not re.search("\x1b]|[\x07\x9b\u202e]", text)


def test_users_text_cannot_control_the_terminal(tally, stack):
    poll = stack.poll([HOSTILE], title=HOSTILE)
    tally("entries", "edit", poll.id, 1, "--title", f"{HOSTILE}!", "--content", HOSTILE)
    for command in ("polls view", "polls history", "entries list", "results", "recount"):
        printed = tally(*command.split(), poll.id).output
        assert "[/b][red]x" in printed
        assert is_harmless(printed)
    assert is_harmless(tally("entries", "view", poll.id, 1).output)
    assert is_harmless(
        tally.run("entries", "import", poll.id, written(HOSTILE[4:], "title,a\n,1")).output
    )
    as_json = tally("polls", "view", poll.id, "--json").stdout
    assert is_harmless(as_json)
    assert json.loads(as_json)["title"] == HOSTILE


def test_a_table_is_cut_to_fit_a_terminal(tally, stack):
    poll = stack.poll(["A long title " * 9, "公園"])
    with on_terminal(tally, "results", poll.id) as (_, _, screen):
        *_, long, wide = screen().splitlines()
    assert re.fullmatch(r"1= +1  A long title.*… +0", long)
    assert (len(long), len(wide)) == (60, 58)


def test_watch_draws_a_bar_as_a_vote_arrives_and_ends_quietly(tally, stack):
    poll = stack.poll([HOSTILE], title=HOSTILE)
    with on_terminal(tally, "watch", poll.id, "--every", "0.2") as (process, _, screen):
        assert "█" not in screen(until="[red]x")
        poll.voter().choose(1)
        assert "1 ballot, open" in screen(until="█")
        process.send_signal(signal.SIGINT)
        assert is_harmless(screen())
        assert process.wait() == 0


def test_answering_no_to_a_confirmation_changes_nothing(tally):
    poll = tally.poll()
    with on_terminal(tally, "polls", "delete", poll) as (process, keyboard, screen):
        screen(until="Go ahead?")
        os.write(keyboard, b"n\n")
        assert process.wait() == 1
    assert tally.json("polls", "view", poll)["state"] == "open"


def test_a_missing_or_wrong_setting_is_one_clear_line(stack):
    Tally().fails("polls", "list", naming="Set TALLY_URL")
    Tally("127.0.0.1", "a").fails("polls", "list", naming="must start with")
    Tally(stack.url, "wrong").fails("polls", "list", naming="HTTP 401")
    Tally(stack.url, stack.token).fails("polls", "view", "a/key", naming="a poll's id")


def test_help_loads_nothing_heavy():
    script = "import sys, tally.cli; tally.cli.main(['-h'], standalone_mode=False)"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"boto3", "botocore", "httpx", "rich", "chardet", "segno"} & set(loaded)


def test_watch_draws_the_question_asked_for(tally, stack):
    questions = [
        {"id": "chair", "title": "The chair"},
        {"id": "dues", "title": "The dues", "rule": {"kind": "motion"}},
    ]
    poll = stack.poll(questions=questions)
    tally.fails("watch", poll.id, "--question", "due", naming="due")
    poll.voter().put({"answers": {"dues": {"motion": "against"}}})
    with on_terminal(tally, "watch", poll.id, "--question", "dues") as (_, _, screen):
        assert re.search("A vote: The dues.*against[^\n]*█", screen(until="█"), re.DOTALL)
