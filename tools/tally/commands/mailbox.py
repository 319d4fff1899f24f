from pathlib import Path

import click

from tally.options import json_option
from tally.output import note


@click.command()
@click.argument("address", required=False)
@click.option(
    "--last", type=click.IntRange(min=1), default=5, metavar="N", help="How many. Default: 5."
)
@json_option
def mailbox(address: str | None, last: int, as_json: bool) -> None:
    """Read the latest mail that `tally dev` has taken, for anyone or for one ADDRESS."""
    from tally.mail.mailbox import Mailbox
    from tally.mail.showing import print_messages
    from tally.target import UrlTarget

    target = UrlTarget()
    if not target.api.is_local:
        raise click.ClickException("Only `tally dev` has a mailbox.")
    messages = Mailbox(Path(target.outputs["Mailbox"])).messages(address, last)
    print_messages(messages, as_json)
    if not messages:
        note("There is no such mail.")
