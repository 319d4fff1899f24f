"""A poll that exists for one rehearsal."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

import click

from tally.client import ApiError, Client
from tally.output import note
from tallystream.limits import CODES_PER_REQUEST

ENTRIES = 20

# The poll closes by itself this long after the last vote is due, should the command be killed.
_SPARE_TIME = timedelta(minutes=10)


@dataclass(frozen=True)
class ScratchPoll:
    id: str
    path: str
    codes: list[str]


@contextmanager
def scratch_poll(api: Client, voters: int, seconds: float) -> Iterator[ScratchPoll]:
    """Only we have its codes, so nobody else's vote can upset the count."""
    id = f"rehearsal-{secrets.token_hex(6)}"
    path = f"/api/polls/{id}"
    closes_at = datetime.now(UTC) + timedelta(seconds=seconds) + _SPARE_TIME
    settings = {"access": "code", "results": "live", "closes_at": closes_at.isoformat()}
    api.request("POST", "/api/polls", json={"id": id, "title": "A rehearsal", **settings})
    try:
        entries = [{"title": f"Entry {n + 1}", "ref": str(n + 1)} for n in range(ENTRIES)]
        api.request("POST", f"{path}/imports", json={"entries": entries}, repeatable=True)
        codes: list[str] = []
        while count := min(voters - len(codes), CODES_PER_REQUEST):
            codes += api.json("POST", f"{path}/codes", json={"count": count})["codes"]
        yield ScratchPoll(id, path, codes)
    finally:
        _remove(api, id, path)


def _remove(api: Client, id: str, path: str) -> None:
    try:
        api.request("POST", f"{path}/close", repeatable=True)
        api.request("DELETE", path, version="*", repeatable=True)
    except (click.ClickException, KeyboardInterrupt) as error:
        # After a lost reply, the second try finds the poll gone.
        if not (isinstance(error, ApiError) and error.status == HTTPStatus.NOT_FOUND):
            note(f"The scratch poll may be left: `tally polls close {id}`, then delete it.")
            raise
