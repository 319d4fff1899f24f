"""Choosing a deployed stack. The AWS that these reach is a stand-in on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.cli.organiser import Tally, written


@pytest.fixture
def signatures(tmp_path, monkeypatch):
    """The Authorization header of each call to AWS, all of which are refused."""
    seen = []

    class Refuser(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.headers["authorization"])
            self.send_error(403)

    profiles = "[profile town]\nregion=eu-west-3\naws_access_key_id=TOWN\naws_secret_access_key=x\n"
    monkeypatch.setenv("AWS_CONFIG_FILE", str(written(tmp_path / "config", profiles)))
    for name in ("AWS_REGION", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name, raising=False)
    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield seen
        server.shutdown()


def test_a_stack_is_reached_with_the_profile_and_in_the_region_named(signatures):
    Tally().fails("polls", "list", "--stack", "s", "--profile", "town", naming="403")
    Tally().fails("polls", "list", "--stack", "s", "--region", "sa-east-1", naming="403")
    by_profile, by_region = signatures
    assert "Credential=TOWN/" in by_profile
    assert "/eu-west-3/cloudformation/" in by_profile
    assert "/sa-east-1/cloudformation/" in by_region


def test_a_missing_region_profile_or_stack_is_named(signatures):
    Tally().fails("polls", "list", "--stack", "s", naming="--region")
    Tally().fails("polls", "list", "--stack", "s", "--profile", "other", naming="(other)")
    Tally().fails("polls", "list", "--region", "sa-east-1", naming="go with --stack")
    assert not signatures
