"""From a vote to its showing in the results, over HTTP on a running `tally dev --edge`."""

import re
import subprocess
import sys

from tally.client import Client
from tally.rehearsal.run import Plan, Report, rehearse

PLAN = Plan(rate=100, seconds=20, viewers=10)


def rehearsal() -> Report:
    command = [sys.executable, "-m", "tally", "dev", "--port", "0", "--no-demo", "--edge"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stack:
        try:
            for line in stack.stdout or ():
                if ready := re.match(r"export TALLY_URL=(\S+) TALLY_TOKEN=(\S+)", line):
                    return rehearse(ready[1], Client(ready[1], ready[2]), PLAN, lambda: None)
            raise RuntimeError("The local stack did not start.")
        finally:
            stack.terminate()
