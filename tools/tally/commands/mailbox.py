from pathlib import Path

import click

from tally.options import json_option
from tally.output import note, print_json


@click.command()
@click.argument("address", required=False)
@click.option(
    "--last", type=click.IntRange(min=1), default=5, metavar="N", help="How many. Default: 5."
)
@json_option
def mailbox(address: str | None, last: int, as_json: bool) -> None:
    """Read the latest mail that `tally dev` has taken, for anyone or for one ADDRESS."""
    from tally.mail.mailbox import Mailbox
    from tally.mail.showing import fields_of, print_message
    from tally.target import UrlTarget

    target = UrlTarget()
    if not target.api.is_local:
        raise click.ClickException("Only `tally dev` has a mailbox.")
    messages = Mailbox(Path(target.outputs["Mailbox"])).messages(address, last)
    if as_json:
        return print_json([*map(fields_of, messages)])
    for message in messages:
        print_message(message)
    return None if messages else note("There is no such mail.")
