"""Voiding ballots and revoking codes, which are one act to the API."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

import click

from tally.client import ApiError, Client
from tally.output import progress
from tallystream import limits


def void(api: Client, poll: str, kind: str, names: Sequence[str]) -> list[dict[str, Any]]:
    """Voids these "codes", "users" or "voters". Doing it again does no harm."""
    if kind == "codes":
        names = [unquote(name.rpartition("#code=")[2]) for name in names]
    names = [*dict.fromkeys(names)]
    voided: list[dict[str, Any]] = []
    with progress("Voiding", len(names)) as advance:
        for start in range(0, len(names), limits.VOIDS_PER_REQUEST):
            batch = names[start : start + limits.VOIDS_PER_REQUEST]
            try:
                reply = api.json("POST", f"/api/polls/{poll}/voids", json={kind: batch})
            except click.ClickException as error:
                raise click.ClickException(_explained(error, batch, start)) from None
            voided += reply["voided"]
            advance(len(batch))
    return voided


def _explained(error: click.ClickException, batch: Sequence[str], done: int) -> str:
    cause = re.sub(r"^codes\[(\d+)\]", lambda m: f"The code {batch[int(m[1])]!r}", error.message)
    if not (isinstance(error, ApiError) and error.is_refusal):
        return f"{cause} Some may have been voided. It is safe to run this again."
    return f"{cause} " + (f"Only the first {done:,} were voided." if done else "None was voided.")
