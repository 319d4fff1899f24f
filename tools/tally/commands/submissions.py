from typing import TYPE_CHECKING, Any

import click

from tally.catalog import fields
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
def submissions() -> None:
    """Approve or reject the entries that voters propose."""


@submissions.command("list")
@poll_argument
@click.option(
    "--status",
    type=click.Choice(["pending", "approved", "rejected", "all"]),
    default="pending",
    show_default=True,
)
@json_option
@with_target
def list_submissions(target: "Target", poll: str, status: str, as_json: bool) -> None:
    """List submissions, the oldest first."""
    found = list(target.api.every(f"/api/polls/{poll}/submissions", status=status))
    if as_json:
        return print_json(found)
    return fields.print_list(found, "status", "version", "entry", "reason")


@submissions.command()
@poll_argument
@_id_argument
@json_option
@with_target
def view(target: "Target", poll: str, id: int, as_json: bool) -> None:
    """Show one submission in full, with a link to its photo."""
    _show(target.api.json("GET", _path(poll, id)), as_json)


@submissions.command()
@poll_argument
@_id_argument
@click.option("--title")
@fields.options
@version_option
@json_option
@with_target
def approve(
    target: "Target", poll: str, id: int, if_version: int | None, as_json: bool, **typed: Any
) -> None:
    """Make a submission an entry, with any changes that the options give.

    Its author can amend it until then. Pass the version that you read as --if-version.
    """
    edits = fields.body(target.api, poll, typed)
    path = f"{_path(poll, id)}/approve"
    entry = target.api.json("POST", path, json=edits, version=if_version, repeatable=True)
    fields.show_entry(entry, as_json)


@submissions.command()
@poll_argument
@_id_argument
@click.option("--reason", help="What its author is told.")
@json_option
@with_target
def reject(target: "Target", poll: str, id: int, reason: str | None, as_json: bool) -> None:
    """Turn a submission down. It can still be approved later."""
    path = f"{_path(poll, id)}/reject"
    _show(target.api.json("POST", path, json={"reason": reason}, repeatable=True), as_json)


@submissions.command()
@poll_argument
@_id_argument
@yes_option
@with_target
def erase(target: "Target", poll: str, id: int, yes: bool) -> None:
    """Remove a pending or rejected submission and its photo for good."""
    confirm(f"This removes submission {id} and its photo for good.", yes)
    target.api.request("DELETE", _path(poll, id), repeatable=True)
    say(f"Erased submission {id}.")


def _path(poll: str, id: int) -> str:
    return f"/api/polls/{poll}/submissions/{id}"


def _show(submission: View, as_json: bool) -> None:
    fields.show(submission, as_json, "status", "reason", "entry", "preview")
