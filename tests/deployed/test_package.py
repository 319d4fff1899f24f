"""The package, installed outside the checkout."""

import sys

import pytest

from tests.deployed.programs import ROOT, run
from tests.support.process import dev_stack
from tests.support.site import Poll, eventually, ok


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """A new environment's bin folder. Both installs use it, so dependencies come only once."""
    venv = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", venv)
    return venv / "bin"


def wheel(pip, folder):
    run(pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(pip, folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_tally_runs_the_whole_stack(scripts, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pip = scripts / "pip"
    run(pip, "uninstall", "--yes", "tallystream")
    run(
        pip,
        "install",
        "--no-compile",
        "--constraint",
        ROOT / "constraints.txt",
        source(pip, tmp_path),
    )
    with dev_stack(tally=scripts / "tally") as site:
        poll = Poll(site, "demo")
        ok(poll.voter().choose(2), 201)
        eventually(lambda: poll.votes() == {2: 1})
        for page in ("/p/demo", "/admin", "/api/openapi.json"):
            assert site.public.get(page).status_code == 200
        settings = {"TALLY_URL": site.url, "TALLY_TOKEN": site.token}
        assert "Stored, and counted" in run(scripts / "tally", "doctor", env=settings)
    # It imports every command, so a dependency that is not declared shows here.
    assert "doctor" in run(scripts / "tally", "--help")
