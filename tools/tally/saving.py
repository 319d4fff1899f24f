"""Writing files: whole or not at all, and never over another unasked.

A file has no name until it is whole, so a command that is killed leaves no draft of live codes.
"""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import click


@contextmanager
def saving(path: Path | None, *, force: bool, secret: bool = False) -> Iterator[IO[bytes]]:
    """A file for this path, or standard output for none. A bad path fails before the body runs."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():
        raise click.ClickException(f"{path} is not a regular file.")
    _check_free(path, force)
    mode = 0o600 if secret else 0o666
    try:
        file = _nameless(path.parent, mode)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    with file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        _check_free(path, force)
        # Only a rename replaces a file in one step. The name that this needs is in plain sight.
        whole = path.with_name(f"tally-{secrets.token_hex(4)}.part")
        try:
            _name(file, whole, mode)
            whole.replace(path)
        finally:
            whole.unlink(missing_ok=True)


def _nameless(folder: Path, mode: int) -> IO[bytes]:
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "w+b")
    except (AttributeError, OSError):  # not Linux, or not on this file system
        return TemporaryFile(dir=folder)


def _name(file: IO[bytes], path: Path, mode: int) -> None:
    try:
        # With src_dir_fd Python calls linkat(), which follows the link to the file itself.
        os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())
    except (NotImplementedError, OSError):
        file.seek(0)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as copy:
            shutil.copyfileobj(file, copy)


def _check_free(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise click.ClickException(f"{path} exists. Choose another name, or pass --force.")
