"""Slow checks of what is deployed and installed. `make deploy-check` prepares and runs them."""

import os
import platform
import shutil
from pathlib import Path

import pytest

from tests.deployed.programs import LAMBDA_VENV


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """What `sam build` made. Off arm64, its one compiled library is swapped for this machine's."""
    build = Path(shutil.copytree(os.environ["SAM_BUILD"], tmp_path_factory.mktemp("sam") / "build"))
    if platform.machine() != "aarch64":
        (library,) = LAMBDA_VENV.glob("lib/*/site-packages/msgspec/_core.*.so")
        shutil.copy(library, build / "CoreLayer/python/msgspec")
    return build
