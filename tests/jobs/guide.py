"""Plays a guide from its own text, so that the commands and files it shows cannot go stale."""

import re
import shlex
from pathlib import Path

from tests.cli.organiser import written

DOCS = Path(__file__).parents[2] / "docs"
_COMMAND_IN_BLOCK = re.compile(r"^(?:\$ )?tally (.*)", re.MULTILINE)
_COMMAND_IN_TABLE = re.compile(r"`tally ([^`]*)`")
_FILE = re.compile(r"`([\w-]+\.\w+)`[^`\n]*:\n\n```(?:csv|toml|json|text)\n(.*?)```", re.DOTALL)


class Guide:
    def __init__(self, name, tally):
        self.tally, self.text = tally, (DOCS / "guides" / f"{name}.md").read_text("utf-8")
        for file, content in _FILE.findall(self.text):
            written(file, content)
        blocks = re.findall(r"```(?:sh|console)\n(.*?)```", self.text, re.DOTALL)
        rows = "\n".join(re.findall(r"^\|.*", self.text, re.MULTILINE))
        lines = _COMMAND_IN_BLOCK.findall("".join(blocks).replace("\\\n", ""))
        self.unplayed = [
            shlex.split(line, comments=True) for line in lines + _COMMAND_IN_TABLE.findall(rows)
        ]

    def command(self, start, *more, **in_place_of):
        """The guide's next command that starts so. Of two options, the later one counts."""
        words = next(c for c in self.unplayed if c[: len(start.split())] == start.split())
        self.unplayed.remove(words)
        return [in_place_of.get(word, word) for word in words] + list(more)

    def __call__(self, start, *more, **in_place_of):
        return self.tally(*self.command(start, *more, **in_place_of))
