import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tally.options import (
    FILE_TO_WRITE,
    confirm,
    force_option,
    json_option,
    poll_argument,
    together,
    with_target,
    yes_option,
)
from tally.output import counted, note, print_json, say
from tallystream import limits

if TYPE_CHECKING:
    from tally.client import Client
    from tally.target import Target

_FORMS_BY_SUFFIX = {".csv": "csv", ".json": "json", ".html": "cards", ".htm": "cards"}


@click.group()
def codes() -> None:
    """Issue, print and revoke voting codes."""


_destination = together(
    click.option(
        "-o",
        "--output",
        type=FILE_TO_WRITE,
        help="A .csv or .json file, or .html for printable QR cards. Default: CSV on the screen.",
    ),
    force_option,
    json_option,
)


def _serials(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter(f"{text!r} is not a serial number or a range such as 501-600.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


@codes.command()
@poll_argument
@click.argument("count", type=click.IntRange(1, limits.CODES_PER_REQUEST))
@_destination
@with_target
def issue(
    target: "Target", poll: str, count: int, output: Path | None, force: bool, as_json: bool
) -> None:
    """Issue COUNT more codes, each good for one ballot."""
    from tally.client import ApiError
    from tally.codes import files
    from tally.saving import saving

    form, path = _form(output, as_json), f"/api/polls/{poll}"
    before = target.api.json("GET", path)
    had, advice = before["codes_issued"], ""
    try:
        with saving(output, force=force, secret=True) as file:
            advice = (
                f"The codes may have been issued. If `tally polls view {poll}` shows more than "
                f"{had}, do not issue again. {_how_to_fetch(poll, had + 1, count)}"
            )
            issued = target.api.json("POST", f"{path}/codes", json={"count": count})
            first = issued["first"]
            advice = f"The codes were issued. {_how_to_fetch(poll, first, count)}"
            files.write(file, form, dict(enumerate(issued["codes"], first)), before, target.url)
    except (Exception, KeyboardInterrupt) as error:
        if not advice or (isinstance(error, ApiError) and error.is_refusal):
            raise
        raise click.ClickException(
            f"{str(error).rstrip('.') or 'Interrupted'}. {advice}"
        ) from error
    note(
        f"Issued {counted(count, 'code')}, numbered {first} to {first + count - 1}{_where(output)}."
    )


@codes.command()
@poll_argument
@click.option("--serials", type=_serials, metavar="FIRST-LAST", help="Default: all.")
@_destination
@with_target
def export(
    target: "Target",
    poll: str,
    serials: range | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Write issued codes again, without the revoked ones."""
    from tally.codes import files
    from tally.saving import saving

    form, found = _form(output, as_json), target.api.json("GET", f"/api/polls/{poll}")
    with saving(output, force=force, secret=True) as file:
        issued, revoked = _issued(target.api, poll, serials or range(1, found["codes_issued"] + 1))
        valid = {serial: code for serial, code in issued.items() if serial not in revoked}
        if not valid:
            raise click.ClickException("There are no codes to export. See `tally codes issue`.")
        files.write(file, form, valid, found, target.url)
    left_out = f", leaving out {len(issued) - len(valid):,} revoked" if valid != issued else ""
    note(f"Wrote {counted(len(valid), 'code')}{_where(output)}{left_out}.")


@codes.command()
@poll_argument
@click.argument("typed", metavar="[CODE]...", nargs=-1)
@click.option(
    "--serials",
    type=_serials,
    multiple=True,
    metavar="FIRST-LAST",
    help="By the numbers on the cards. Repeatable.",
)
@yes_option
@json_option
@with_target
def revoke(
    target: "Target",
    poll: str,
    typed: tuple[str, ...],
    serials: tuple[range, ...],
    yes: bool,
    as_json: bool,
) -> None:
    """Revoke codes, or their links, and void any ballots cast with them."""
    from tally.voiding import void

    if not (typed or serials):
        raise click.UsageError("Name some codes, or pass --serials.")
    numbered = [code for span in serials for code in _issued(target.api, poll, span)[0].values()]
    doomed = [*dict.fromkeys([*typed, *numbered])]
    confirm(f"This revokes {counted(len(doomed), 'code')} for good, with any ballots cast.", yes)
    voided = void(target.api, poll, "codes", doomed)
    if as_json:
        return print_json(voided)
    ballots = counted(sum(voter["had_ballot"] for voter in voided), "ballot")
    return say(f"Revoked {counted(len(voided), 'code')} and voided {ballots}.")


def _issued(api: "Client", poll: str, serials: range) -> tuple[dict[int, str], set[int]]:
    """The codes by serial number, and the numbers of those that are revoked."""
    found: dict[int, str] = {}
    revoked: set[int] = set()
    for first in serials[:: limits.CODES_PER_REQUEST]:
        wanted = {"first": first, "count": min(serials.stop - first, limits.CODES_PER_REQUEST)}
        reply = api.json("GET", f"/api/polls/{poll}/codes", params=wanted)
        page = reply["codes"]
        if len(page) < wanted["count"]:
            raise click.ClickException(f"Code number {first + len(page)} has not been issued.")
        found.update(enumerate(page, first))
        revoked.update(reply["revoked"])
    return found, revoked


def _form(output: Path | None, as_json: bool) -> str:
    if as_json or not output or str(output) == "-":
        return "json" if as_json else "csv"
    if output.suffix.lower() not in _FORMS_BY_SUFFIX:
        raise click.UsageError("--output must end in .csv, .json or, for QR cards, .html.")
    return _FORMS_BY_SUFFIX[output.suffix.lower()]


def _how_to_fetch(poll: str, first: int, count: int) -> str:
    return f"Fetch them with `tally codes export {poll} --serials {first}-{first + count - 1}`."


def _where(output: Path | None) -> str:
    return f", in {output}" if output else ""
