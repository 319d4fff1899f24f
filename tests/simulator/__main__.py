"""`make simulate`."""

import sys
import time
from functools import partial

import click

from tally.local.aws import seal
from tests.simulator.cloud import NOWHERE, Cloud
from tests.simulator.run import simulate
from tests.simulator.sabotage import Sabotage
from tests.simulator.totals import FULL_RUNS, Totals

_COMPLAINTS_SHOWN = 5


@click.command()
@click.option("--seed", type=click.IntRange(0), help="The first seed. Default: 1.")
@click.option(
    "--runs",
    type=click.IntRange(1),
    help=f"How many seeds. Default: {FULL_RUNS}, or 1 with --seed.",
)
@click.option(
    "--sabotage",
    type=click.Choice([sabotage.value for sabotage in Sabotage]),
    help="Break the product on purpose.",
)
@click.option("--trace", is_flag=True, help="Print every request, call and fault.")
def main(seed: int | None, runs: int | None, sabotage: str | None, trace: bool) -> None:
    """Run the production handlers under seeded faults, and audit the counts."""
    seal(NOWHERE)
    first, runs = (1, runs or FULL_RUNS) if seed is None else (seed, runs or 1)
    totals, began = Totals(), time.process_time()
    tracer = partial(click.echo, file=sys.stdout) if trace else None
    for number in range(first, first + runs):
        options = f"--trace --sabotage {sabotage}" if sabotage else "--trace"
        replay = f"Seed {number} failed. Replay it: make simulate SEED={number} ARGS='{options}'"
        try:
            outcome = simulate(Cloud(number, tracer), Sabotage(sabotage) if sabotage else None)
        except Exception:
            click.echo(replay)
            raise
        totals.add(outcome)
        if complaints := outcome.verdict.complaints:
            click.echo("\n  ".join([replay, *complaints[:_COMPLAINTS_SHOWN]]))
    click.echo("\n".join(totals.lines()))
    click.echo(f"{time.process_time() - began:.0f} s of CPU")
    untried = totals.untried() if runs >= FULL_RUNS else []
    for fault in untried:
        click.echo(f"Never happened: {fault}")
    sys.exit(1 if totals.failed or untried else 0)


main()
