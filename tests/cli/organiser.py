"""The `tally` command as tests run it: in this process, against the shared stack."""

import csv
import json
import os
import uuid
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from tally.cli import main

PNG = b"\x89PNG\r\n\x1a\n" + b"pixels"


class Tally:
    def __init__(self, url=None, token=None):
        self.environment = {"TALLY_URL": url, "TALLY_TOKEN": token, "TALLY_DEBUG": None}

    @property
    def process_environment(self):
        """For running the installed command."""
        return os.environ | {name: value for name, value in self.environment.items() if value}

    def run(self, *arguments):
        runner = CliRunner(env=self.environment, catch_exceptions=False)
        return runner.invoke(main, [*map(str, arguments)])

    def __call__(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def fails(self, *arguments, naming):
        result = self.run(*arguments)
        assert result.exit_code != 0, result.output
        last_line = result.stderr.splitlines()[-1]
        assert last_line.startswith("Error: ")
        assert naming in last_line, result.stderr
        return result

    def poll(self, *options):
        return self.json("polls", "create", uuid.uuid4().hex, "--title", "A vote", *options)["id"]


@pytest.fixture
def tally(stack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Tally(stack.url, stack.token)


@pytest.fixture
def wire(monkeypatch):
    """Records requests. Its `fault` is given each one, and a way to send it."""

    class Wire:
        def __init__(self):
            self.requests, self.fault = [], lambda request, send: send()

    tapped, real_send = Wire(), httpx.Client.send

    def send(client, request, **options):
        tapped.requests.append(request)
        return tapped.fault(request, lambda: real_send(client, request, **options))

    monkeypatch.setattr(httpx.Client, "send", send)
    return tapped


def written(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def csv_rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
