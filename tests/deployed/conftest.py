"""Slow checks of what is deployed and installed. `make deploy-check` prepares and runs them."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from tests.deployed.programs import LAMBDA_VENV


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """What `sam build` made. Off arm64, its compiled libraries are swapped for this machine's."""
    build = Path(shutil.copytree(os.environ["SAM_BUILD"], tmp_path_factory.mktemp("sam") / "build"))
    if platform.machine() != "aarch64":
        (native,) = LAMBDA_VENV.glob("lib/*/site-packages")
        for library in ("msgspec", "PIL", "pillow.libs"):
            shutil.copytree(
                native / library, build / "CoreLayer/python" / library, dirs_exist_ok=True
            )
    return build
