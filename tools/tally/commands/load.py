from typing import TYPE_CHECKING

import click

from tally import output
from tally.options import json_option, with_target
from tally.output import counted

if TYPE_CHECKING:
    from tally.rehearsal.run import Report
    from tally.target import Target

_NOTABLE_DELAY_MS = 100


@click.command()
@click.option(
    "--rate", type=click.IntRange(1, 1_000), default=50, show_default=True, help="Votes a second."
)
@click.option(
    "--seconds",
    type=click.IntRange(1, 600),
    default=30,
    show_default=True,
    help="How long to keep it up.",
)
@click.option(
    "--viewers",
    type=click.IntRange(0, 1_000),
    default=10,
    show_default=True,
    help="People who follow the results page.",
)
@json_option
@with_target
def load(target: "Target", rate: int, seconds: int, viewers: int, as_json: bool) -> None:
    """Rehearse a crowd on a scratch poll, and check that the count is exact.

    Each voter fetches the page, trades a code for a token and votes, as a phone does.
    It fails if the count is wrong or any vote was not accepted. The poll is deleted afterwards.
    On a deployed stack the requests are billed like any others.
    """
    from tally.rehearsal.run import Plan, rehearse

    votes = rate * seconds
    output.note(f"Casting {counted(votes, 'vote')} in {seconds} s at {target.url}")
    with output.progress("Voting", votes) as advance:
        report = rehearse(target.url, target.api, Plan(rate, seconds, viewers), lambda: advance(1))
    if as_json:
        output.print_json(report)
    else:
        _print(report)
    if report.start_delay and report.start_delay.p99 > _NOTABLE_DELAY_MS:
        output.note(
            f"Requests left up to {report.start_delay.max:,} ms late, which their latency includes:"
            " this machine, or the stack, could not keep up."
        )
    if not report.exact:
        raise click.ClickException(
            f"The count is not exact, entry by entry: {report.votes.succeeded:,} accepted,"
            f" {report.stored:,} stored and {report.counted:,} counted."
            " See `tally dlq list` and the aggregator's log."
        )
    if missed := votes - report.votes.succeeded:
        raise click.ClickException(f"{missed:,} of {counted(votes, 'vote')} went unconfirmed.")


def _print(report: "Report") -> None:
    steps = {
        "Page": report.pages,
        "Admission": report.admissions,
        "Vote": report.votes,
        "View": report.views,
    }
    spreads = {name: traffic.latency for name, traffic in steps.items()} | {"Lag": report.lag}
    output.print_table(
        ("ms", "p50", "p90", "p99", "max"),
        ((name, s.p50, s.p90, s.p99, s.max) for name, s in spreads.items() if s),
    )
    output.say()
    for name, traffic in steps.items():
        failures = "".join(f", {count:,} failed ({why})" for why, count in traffic.failed.items())
        output.say(f"{name}s: {traffic.succeeded:,} succeeded{failures}.")
    if report.exact:
        output.say(f"The count is exact: {counted(report.stored, 'ballot')}, entry by entry.")
