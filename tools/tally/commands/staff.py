import shlex
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from tally.options import json_option, poll_argument, with_target
from tally.output import note, print_json, print_table, say, some

if TYPE_CHECKING:
    from tally.target import Target


@click.group()
def staff() -> None:
    """Give helpers a token for one poll and one role, and take it back."""


@staff.command()
@poll_argument
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["organiser", "moderator", "helpdesk", "observer"]),
    required=True,
    help="Runs this poll; handles submissions; helps voters and enters paper; or audits.",
)
@click.option("--link", is_flag=True, help="Print a link that signs in to the organiser's page.")
@click.option("--export", is_flag=True, help="Print a line that sets TALLY_URL and TALLY_TOKEN.")
@json_option
@with_target
def add(
    target: "Target", poll: str, name: str, role: str, link: bool, export: bool, as_json: bool
) -> None:
    """Print a new token for NAME. It is shown only this once."""
    if link + export + as_json > 1:
        raise click.UsageError("Pass only one of --link, --export and --json.")
    added = target.api.json("POST", f"/api/polls/{poll}/staff", json={"name": name, "role": role})
    token = added["token"]
    if as_json:
        print_json(added)
    elif export:
        say(f"export TALLY_URL={shlex.quote(target.url)} TALLY_TOKEN={token}")
    else:
        say(f"{target.url}/admin#token={token}" if link else token)
    note(f"For {name}, as {role}, until `tally staff remove {poll} {added['id']}`.")


@staff.command("list")
@poll_argument
@json_option
@with_target
def list_staff(target: "Target", poll: str, as_json: bool) -> None:
    """List a poll's staff."""
    found = list(target.api.every(f"/api/polls/{poll}/staff"))
    if as_json:
        return print_json(found)
    return print_table(("id", "name", "role"), ((s["id"], s["name"], s["role"]) for s in found))


@staff.command()
@poll_argument
@click.argument("who", metavar="ID|NAME")
@with_target
def remove(target: "Target", poll: str, who: str) -> None:
    """Revoke a helper's token."""
    path = f"/api/polls/{poll}/staff"
    found = [one for one in target.api.every(path) if who in (str(one["id"]), one["name"])]
    if not found:
        raise click.ClickException(f"{poll!r} has no staff called {who!r}. See `tally staff list`.")
    if len(found) > 1:
        ids = some([f"{one['id']} ({one['role']})" for one in found])
        raise click.ClickException(f"Several are called {who!r}. Name one by id: {ids}.")
    target.api.request("DELETE", f"{path}/{quote(str(found[0]['id']), safe='')}")
    say(f"The token of {found[0]['name']} no longer works.")
