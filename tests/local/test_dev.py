import signal
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from tally.local.emulator import free_port
from tests.support.process import TALLY, dev_stack
from tests.support.site import bearer, eventually, ok, refused


def listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_second_stack_ignores_the_users_aws_settings_and_stops_with_all_it_started(
    stack, stop, tmp_path
):
    elsewhere = f"http://127.0.0.1:{free_port()}"
    settings = dict.fromkeys(("AWS_ENDPOINT_URL_DYNAMODB", "HTTP_PROXY", "http_proxy"), elsewhere)
    settings |= {"AWS_PROFILE": "production", "TMPDIR": str(tmp_path)}
    with dev_stack("--no-demo", environment=settings) as second:
        assert "lasts until it stops" in second.printed
        poll = second.poll()
        ok(poll.voter().choose(1), 201)
        refused(stack.public.get(poll.path), 404)
        refused(stack.public.get("/api/polls", headers=bearer(second.token)), 401)
        emulator = ok(second.public.get("/_local/stack"))["endpoint"]
        second.process.send_signal(stop)
        assert second.process.wait(30) == (-stop if stop == signal.SIGKILL else 0)
    eventually(lambda: not listening(second.url) and not listening(emulator))
    assert any(tmp_path.iterdir()) == (stop == signal.SIGKILL)


@pytest.mark.parametrize("option", ["--port", "--aws-port", "--smtp-port"])
def test_a_port_in_use_is_one_clear_line(stack, option):
    port = str(urlsplit(stack.url).port)
    run = subprocess.run(
        [TALLY, "dev", "--port", "0", option, port], capture_output=True, text=True, timeout=60
    )
    assert run.returncode == 1
    (line,) = run.stderr.splitlines()
    assert port in line
    assert option in line


def test_a_body_too_large_for_lambda_is_a_413(stack):
    refused(stack.organiser.post("/api/polls", content=b" " * 7_000_000), 413)


def test_the_log_has_request_ids_and_metrics_but_no_secrets(tmp_path):
    log = tmp_path / "log"
    with dev_stack("--no-demo", "--log", log) as site:
        poll = site.poll(access="code")
        (code,) = ok(poll.post("/codes", {"count": 1}), 201)["codes"]
        voter = poll.voter(code=code)
        key = ok(voter.choose(1), 201)["voter"]
        request_id = refused(voter.choose(2), 428)["request_id"]
        eventually(lambda: "RecordsCounted" in log.read_text())
    assert f'"request_id":"{request_id}"' in log.read_text()
    assert not [
        secret for secret in (code, key, voter.token, site.token) if secret in log.read_text()
    ]
