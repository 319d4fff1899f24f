"""Keeping two commands off one file. A lock ends with its process, however that ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from tally.output import note


@contextmanager
def alone_with(path: Path, otherwise: str, *, wait: bool = False) -> Iterator[None]:
    """Locks a file or a folder that exists. If it is taken, says so, and then waits or fails."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not wait:
                raise click.ClickException(otherwise) from None
            note(otherwise)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
