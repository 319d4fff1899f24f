import os
import signal
import stat
import subprocess
import sys

import pytest

from tally.saving import saving

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from tally.saving import saving
if sys.argv[1] == "elsewhere":
    os.O_TMPFILE = 0
with saving(pathlib.Path("codes.csv"), force=True, secret=True) as file:
    file.write(b"7K2M-QX94-BT0R")
    file.flush()
    os.kill(os.getpid(), int(sys.argv[2]))
"""


@pytest.mark.parametrize("system", ["linux", "elsewhere"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_command_leaves_no_draft(tmp_path, system, how):
    (tmp_path / "codes.csv").write_text("earlier")
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, system, str(int(how))]
    assert subprocess.run(command, cwd=tmp_path).returncode == -how
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_secret_file_is_private_where_a_nameless_one_must_be_copied(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", 0)
    with saving(tmp_path / "codes.csv", force=False, secret=True) as file:
        file.write(b"whole")
    (saved,) = tmp_path.iterdir()
    assert (saved.read_text(), stat.S_IMODE(saved.stat().st_mode)) == ("whole", 0o600)
