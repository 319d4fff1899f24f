from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from tally.catalog import fields
from tally.catalog.command import import_file
from tally.describing import View
from tally.options import (
    confirm,
    json_option,
    poll_argument,
    version_option,
    with_target,
    yes_option,
)
from tally.output import print_json, say

if TYPE_CHECKING:
    from tally.target import Target

_id_argument = click.argument("id", type=click.IntRange(min=1))


@click.group()
def entries() -> None:
    """Add, import, change, withdraw and erase what people vote for."""


entries.add_command(import_file)


@entries.command()
@poll_argument
@click.option("--title", required=True)
@fields.options
@json_option
@with_target
def add(target: "Target", poll: str, as_json: bool, **typed: Any) -> None:
    """Add one entry."""
    body = fields.body(target.api, poll, typed)
    fields.show_entry(target.api.json("POST", f"/api/polls/{poll}/entries", json=body), as_json)


@entries.command("list")
@poll_argument
@click.option("--owner", help="Only this owner's, spelt exactly.")
@click.option("--category", help="Only this category's, spelt exactly.")
@click.option("--ref", help="Only the entry with this ref.")
@click.option("--question", metavar="ID", help="Only those that stand in this question.")
@click.option("--sort", type=click.Choice(["id", "newest", "votes"]), help="Default: id.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N.")
@json_option
@with_target
def list_entries(
    target: "Target", poll: str, as_json: bool, limit: int | None, **wanted: Any
) -> None:
    """List a poll's entries."""
    query = {name: value for name, value in wanted.items() if value}
    found = list(islice(target.api.every(f"/api/polls/{poll}/entries", **query), limit))
    return print_json(found) if as_json else fields.print_list(found, "withdrawn")


@entries.command()
@poll_argument
@_id_argument
@json_option
@with_target
def view(target: "Target", poll: str, id: int, as_json: bool) -> None:
    """Show one entry in full."""
    fields.show_entry(_read(target, poll, id), as_json)


@entries.command()
@poll_argument
@_id_argument
@click.option("--title")
@fields.options
@version_option
@json_option
@with_target
def edit(
    target: "Target",
    poll: str,
    id: int,
    if_version: int | None,
    as_json: bool,
    **typed: Any,
) -> None:
    """Change an entry, keeping its votes. An empty value clears a field."""
    if all(value in (None, ()) for value in typed.values()):
        raise click.UsageError("Say what to change, such as --title.")
    version = _read(target, poll, id)["version"] if if_version is None else if_version
    fields.show_entry(
        _change(target, poll, id, version, fields.body(target.api, poll, typed)), as_json
    )


@entries.command()
@poll_argument
@_id_argument
@yes_option
@json_option
@with_target
def withdraw(target: "Target", poll: str, id: int, yes: bool, as_json: bool) -> None:
    """Take an entry out of the ranking, freeing its voters' picks."""
    entry = _read(target, poll, id)
    confirm(f"This takes {entry['title']!r} out of the ranking.", yes)
    fields.show_entry(_change(target, poll, id, entry["version"], {"withdrawn": True}), as_json)


@entries.command()
@poll_argument
@_id_argument
@json_option
@with_target
def restore(target: "Target", poll: str, id: int, as_json: bool) -> None:
    """Put a withdrawn entry back, with the ballots that still name it."""
    version = _read(target, poll, id)["version"]
    fields.show_entry(_change(target, poll, id, version, {"withdrawn": False}), as_json)


@entries.command()
@poll_argument
@_id_argument
@yes_option
@with_target
def erase(target: "Target", poll: str, id: int, yes: bool) -> None:
    """Withdraw an entry, and remove its text and photo for good."""
    title = _read(target, poll, id)["title"]
    confirm(f"This removes the text and photo of entry {id}, {title!r}, for good.", yes)
    target.api.request("DELETE", f"/api/polls/{poll}/entries/{id}", repeatable=True)
    say(f"Erased entry {id}.")


def _read(target: "Target", poll: str, id: int) -> View:
    return dict(target.api.json("GET", f"/api/polls/{poll}/entries/{id}"))


def _change(target: "Target", poll: str, id: int, version: int, changes: dict[str, Any]) -> View:
    path = f"/api/polls/{poll}/entries/{id}"
    return dict(target.api.json("PATCH", path, json=changes, version=version))
