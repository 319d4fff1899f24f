"""The outside programs that the checks run."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAM = ROOT / os.environ["SAM"]
LAMBDA_VENV = ROOT / ".venv-lambda"
LAMBDA_PYTHON = LAMBDA_VENV / "bin/python"


def run(*command, **options):
    """What the command printed. It must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
