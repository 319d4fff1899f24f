from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from tally import times
from tally.describing import RESULTS, View, closing, print_poll
from tally.options import (
    confirm,
    json_option,
    poll_argument,
    version_option,
    with_target,
    yes_option,
)
from tally.output import counted, local_time, note, print_json, print_table, say, some
from tally.polls import settings
from tallystream import limits

if TYPE_CHECKING:
    from tally.target import Target

_OPEN_ACCESS = (
    "Open access is one ballot a browser, not one a person: anyone can vote again from a private "
    "window, another device or a script. If the result matters, use --access code."
)


@click.group()
def polls() -> None:
    """Create, change, close and delete polls."""


@polls.command()
@poll_argument
@settings.options
@click.option(
    "--lanes",
    type=click.IntRange(1, limits.LANES_PER_POLL),
    metavar="N",
    help="Partitions for ballots. Default: 16.",
)
@json_option
@with_target
def create(target: "Target", poll: str, as_json: bool, **typed: Any) -> None:
    """Create a poll. Without --opens, it is open at once."""
    body = _of_this_poll(poll, settings.request_body(typed))
    if "title" not in body:
        raise click.UsageError("Give the poll a --title.")
    _show(target, target.api.json("POST", "/api/polls", json={"id": poll} | body), as_json)
    if body.get("access") == "open":
        note(_OPEN_ACCESS)


@polls.command("list")
@json_option
@with_target
def list_polls(target: "Target", as_json: bool) -> None:
    """List all polls."""
    found = list(target.api.every("/api/polls"))
    if as_json:
        return print_json(found)
    rows = (
        (p["id"], p["title"], p["state"], p["access"], p["entry_count"], _time(p["closes_at"]))
        for p in found
    )
    return print_table(("id", "title", "state", "access", "entries", "closes"), rows)


@polls.command()
@poll_argument
@json_option
@with_target
def view(target: "Target", poll: str, as_json: bool) -> None:
    """Show a poll's settings and links."""
    _show(target, _read(target, poll), as_json)


@polls.command()
@poll_argument
@settings.options
@click.option("--question", metavar="ID", help="The question whose rule or decision changes.")
@click.option("--no-closes", is_flag=True, help="Stay open until you close it.")
@version_option
@json_option
@with_target
def edit(
    target: "Target",
    poll: str,
    question: str | None,
    no_closes: bool,
    if_version: int | None,
    as_json: bool,
    **typed: Any,
) -> None:
    """Change a poll. Its questions, rules, decisions and access are fixed once it opens."""
    if no_closes and typed["closes_at"]:
        raise click.UsageError("Pass --closes or --no-closes, not both.")
    before = _read(target, poll)
    changes = _of_this_poll(poll, settings.request_body(typed, before, question))
    if changes.get("lanes") == before["lanes"]:  # from the file that made the poll
        del changes["lanes"]
    if no_closes:
        changes["closes_at"] = None
    if not changes:
        raise click.UsageError("Say what to change, such as --title.")
    before["version"] = before["version"] if if_version is None else if_version
    _show(target, _change(target, before, changes), as_json)
    if changes.get("access") == "open":
        note(_OPEN_ACCESS)


@polls.command()
@poll_argument
@click.option("--by", type=times.span, metavar="DURATION", help="Such as 15m, 2h30m or 7d.")
@click.option("--until", type=times.moment, metavar="TIME", help="The new closing time.")
@json_option
@with_target
def extend(
    target: "Target", poll: str, by: times.Span | None, until: datetime | None, as_json: bool
) -> None:
    """Move a poll's closing time later, before it has passed."""
    if (by is None) == (until is None):
        raise click.UsageError("Pass either --by or --until.")
    before = _read(target, poll)
    if not (closes_at := _time(before["closes_at"])):
        raise click.ClickException(
            "This poll has no closing time. Set one with `polls edit --closes`."
        )
    later = by.after(closes_at) if by else until or closes_at
    if later <= closes_at:
        raise click.ClickException(
            "That is no later than it closes now. To shorten a poll, use `polls edit --closes`."
        )
    _show(target, _change(target, before, {"closes_at": later.isoformat()}), as_json)


@polls.command("open")
@poll_argument
@json_option
@with_target
def open_now(target: "Target", poll: str, as_json: bool) -> None:
    """Open a scheduled poll now."""
    found = _read(target, poll)
    if found["state"] in ("closed", "final"):
        raise click.ClickException("A closed poll opens again only if you clear its ballots.")
    if found["state"] == "scheduled":
        found = _change(target, found, {"opens_at": None})
    _show(target, found, as_json)


@polls.command()
@poll_argument
@yes_option
@json_option
@with_target
def close(target: "Target", poll: str, yes: bool, as_json: bool) -> None:
    """Stop the vote now. A recount then makes the result final."""
    if _read(target, poll)["state"] in ("scheduled", "open"):
        confirm(f"This ends voting in {poll!r}, and it cannot be extended afterwards.", yes)
    _show(target, target.api.json("POST", f"/api/polls/{poll}/close", repeatable=True), as_json)


@polls.command()
@poll_argument
@yes_option
@json_option
@with_target
def certify(target: "Target", poll: str, yes: bool, as_json: bool) -> None:
    """Let a closed poll with --certify manual turn final."""
    found = _read(target, poll)
    if (
        found["state"] == "closed"
        and found["certify"] == "manual"
        and not found["certify_requested"]
    ):
        confirm(f"This makes the result of {poll!r} final: no more paper can be entered.", yes)
    found = target.api.json("POST", f"/api/polls/{poll}/certify", repeatable=True)
    _show(target, found, as_json)
    if found["state"] != "final":
        note(f"A recount will now make it final. `tally watch {poll}` waits for that.")


@polls.command()
@poll_argument
@yes_option
@json_option
@with_target
def reveal(target: "Target", poll: str, yes: bool, as_json: bool) -> None:
    """Make a poll's results public."""
    found = _read(target, poll)
    if not found["results_public"]:
        if found["results"] == "sealed" and found["voting_began"]:
            raise click.ClickException(
                f"The results of {poll!r} are sealed. They turn public once it is closed and final."
            )
        if found["state"] != "final":
            confirm(
                f"{poll!r} is not final, so everyone will see a count that can still move.", yes
            )
        found = _change(target, found, {"results": "live"})
    _show(target, found, as_json)


@polls.command()
@poll_argument
@yes_option
@json_option
@with_target
def publish(target: "Target", poll: str, yes: bool, as_json: bool) -> None:
    """Let anyone download a poll's archive from its results page."""
    found = _read(target, poll)
    if not found["archive_public"]:
        confirm(f"This lets anyone download the ballots of {poll!r}, without their voters.", yes)
        found = _change(target, found, {"archive_public": True})
    _show(target, found, as_json)
    if not (found["state"] == "final" and found["results_public"]):
        note("The archive can be downloaded once the poll is final and its results are public.")


@polls.command()
@poll_argument
@click.option("--opens", type=times.moment, metavar="TIME", help="Default: as planned.")
@version_option
@yes_option
@json_option
@with_target
def clear(
    target: "Target",
    poll: str,
    opens: datetime | None,
    if_version: int | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Throw away a rehearsal's ballots, and go back to the planned times and visibility."""
    before = _read(target, poll)
    lost = "the final result and " * (before["state"] == "final") + _ballots(target, poll)
    confirm(f"This throws away {lost} in {poll!r} for good. {_restored(before, opens)}", yes)
    body = {"confirm": poll} | ({"opens_at": opens.isoformat()} if opens else {})
    version = before["version"] if if_version is None else if_version
    _show(target, _cleared(target, before, body, version), as_json)
    note("The ballots are gone. Entries and codes are as they were.")


@polls.command()
@poll_argument
@yes_option
@with_target
def delete(target: "Target", poll: str, yes: bool) -> None:
    """Delete a poll with its entries, ballots and archive."""
    version = _read(target, poll)["version"]
    confirm(f"This deletes {poll!r}, with {_ballots(target, poll)} and its archive, for good.", yes)
    target.api.request("DELETE", f"/api/polls/{poll}", version=version)
    say(f"Deleted {poll}.")


@polls.command()
@poll_argument
@json_option
@with_target
def history(target: "Target", poll: str, as_json: bool) -> None:
    """Show what organisers have done to a poll."""
    lines = list(target.api.every(f"/api/polls/{poll}/history"))
    if as_json:
        return print_json(lines)
    rows = (
        (_time(line["at"]), line["by"], line["action"], line["version"], _detail(line["detail"]))
        for line in lines
    )
    return print_table(("time", "by", "action", "version", "detail"), rows)


@polls.command()
@poll_argument
@json_option
@with_target
def key(target: "Target", poll: str, as_json: bool) -> None:
    """Print the secret key that your app signs voters' tokens with."""
    found = target.api.json("GET", f"/api/polls/{poll}/key")
    if as_json:
        return print_json(found)
    return say(found["key"])


def _read(target: "Target", poll: str) -> View:
    return dict(target.api.json("GET", f"/api/polls/{poll}"))


def _change(target: "Target", poll: View, changes: dict[str, Any]) -> View:
    path = f"/api/polls/{poll['id']}"
    return dict(target.api.json("PATCH", path, json=changes, version=poll["version"]))


def _of_this_poll(poll: str, body: View) -> View:
    if (named := body.pop("id", poll)) != poll:
        raise click.UsageError(f"The file is for the poll {named!r}, not {poll!r}.")
    return body


def _restored(poll: View, opens: datetime | None) -> str:
    planned, now = poll["planned"], datetime.now(UTC)
    opens_at = max(opens or _time(planned["opens_at"]) or now, now)
    closes_at = planned["closes_at"] if (_time(planned["closes_at"]) or now) > now else None
    return (
        f"It then opens {'at once' if opens_at == now else local_time(opens_at)}, "
        f"closes {closing(closes_at)}, and its results are {RESULTS[planned['results']]}."
    )


def _cleared(target: "Target", before: View, body: View, version: int) -> View:
    """The version makes this safe to send again: a second copy cannot clear newer ballots."""
    from tally.client import ApiError

    path = f"/api/polls/{before['id']}/clear"
    try:
        return dict(target.api.json("POST", path, json=body, version=version, repeatable=True))
    except ApiError as error:
        # A 412 may be the answer to a second copy of a clear that worked.
        if error.code != "stale_version" or not error.was_repeated:
            raise
        after = _read(target, before["id"])
        if after["round"] == before["round"]:
            raise
        return after


def _show(target: "Target", poll: View, as_json: bool) -> None:
    if as_json:
        print_json(poll)
    else:
        print_poll(poll, target.url)


def _ballots(target: "Target", poll: str) -> str:
    return counted(target.api.json("GET", f"/api/polls/{poll}/turnout")["ballots"], "ballot")


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _detail(detail: dict[str, Any]) -> str:
    def spelt(name: str, value: Any) -> str:
        if isinstance(value, list):
            return some([*map(str, value)], 3)
        return local_time(value) if value and name.endswith("_at") else str(value)

    return "; ".join(f"{name}: {spelt(name, v)}" for name, v in detail.items() if v != [])
