from typing import TYPE_CHECKING

import click

from tally.options import (
    confirm,
    json_option,
    poll_argument,
    question_option,
    with_target,
    yes_option,
)
from tally.output import counted, note, print_json, say

if TYPE_CHECKING:
    from tally.target import Target

_network_argument = click.argument("network")


@click.group()
def networks() -> None:
    """Review an open poll's ballots by network, and set a stuffed one aside.

    A venue, an office or a phone carrier shares one network, so a large one is not proof.
    """


@networks.command("list")
@poll_argument
@click.option(
    "--top", type=click.IntRange(1, 100), default=20, metavar="N", help="Default: the 20 largest."
)
@json_option
@with_target
def list_networks(target: "Target", poll: str, top: int, as_json: bool) -> None:
    """List the largest networks, with when their ballots came."""
    from tally import reviewing

    review = reviewing.read(target.api, poll)
    if as_json:
        return print_json(review)
    return reviewing.print_networks(review, top)


@networks.command()
@poll_argument
@_network_argument
@question_option
@json_option
@with_target
def view(target: "Target", poll: str, network: str, question: str | None, as_json: bool) -> None:
    """Show one network's ballots over time, and the ranking with and without them."""
    from tally import reviewing

    found = reviewing.named(reviewing.read(target.api, poll), network)
    if as_json:
        return print_json(found)
    reviewing.print_series(found)
    return reviewing.print_effect(target.api, poll, question, found)


@networks.command("set-aside")
@poll_argument
@_network_argument
@yes_option
@with_target
def set_aside(target: "Target", poll: str, network: str, yes: bool) -> None:
    """Take a network's ballots out of the count, and refuse more from it."""
    from tally import reviewing

    found = reviewing.named(reviewing.read(target.api, poll), network)
    ballots = counted(found["ballots"], "ballot")
    confirm(f"This takes {ballots} out of the count, and stops that network from voting.", yes)
    target.api.request("PUT", _path(poll, found["network"]), repeatable=True)
    say(f"Set aside {ballots}. The count follows within a minute or two.")
    note(f"Until the poll is final, `tally networks restore {poll} {network}` undoes this.")


@networks.command()
@poll_argument
@_network_argument
@with_target
def restore(target: "Target", poll: str, network: str) -> None:
    """Put a network's ballots back in the count."""
    from tally import reviewing

    found = reviewing.named(reviewing.read(target.api, poll), network)
    target.api.request("DELETE", _path(poll, found["network"]), repeatable=True)
    say(
        f"Restored {counted(found['ballots'], 'ballot')}. The count follows within a minute or two."
    )


def _path(poll: str, network: str) -> str:
    return f"/api/polls/{poll}/networks/{network}/set-aside"
