"""`make simulate`."""

import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click

from tally.local.aws import seal
from tests.simulator.cloud import NOWHERE, Cloud
from tests.simulator.run import Outcome, simulate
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
@click.option("--jobs", type=click.IntRange(1), help="How many processes. Default: one a core.")
def main(
    seed: int | None, runs: int | None, sabotage: str | None, trace: bool, jobs: int | None
) -> None:
    """Run the production handlers under seeded faults, and audit every answer and count."""
    seal(NOWHERE)
    first, runs = (1, runs or FULL_RUNS) if seed is None else (seed, runs or 1)
    seeds, jobs = range(first, first + runs), 1 if trace else min(runs, jobs or os.cpu_count() or 1)
    totals, began = Totals(), time.monotonic()
    for number, outcome in zip(seeds, _outcomes(seeds, sabotage, trace, jobs), strict=True):
        totals.add(outcome)
        if complaints := outcome.verdict.complaints:
            click.echo("\n  ".join([_replay(number, sabotage), *complaints[:_COMPLAINTS_SHOWN]]))
    untried = totals.untried() if runs >= FULL_RUNS else []
    click.echo("\n".join([*totals.lines(), *(f"Never happened: {each}" for each in untried)]))
    seconds, cpu_seconds = time.monotonic() - began, sum(os.times()[:4])
    click.echo(f"{seconds:.0f} s, and {cpu_seconds:.0f} s of CPU, with --jobs {jobs}")
    sys.exit(1 if totals.failed or untried else 0)


def _outcomes(seeds: range, sabotage: str | None, trace: bool, jobs: int) -> Iterator[Outcome]:
    run = partial(_run, sabotage, trace)
    if jobs == 1:
        yield from map(run, seeds)
    else:
        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(run, seeds)


def _run(sabotage: str | None, trace: bool, seed: int) -> Outcome:
    tracer = partial(click.echo, file=sys.stdout) if trace else None
    try:
        return simulate(Cloud(seed, tracer), Sabotage(sabotage) if sabotage else None)
    except Exception as error:
        error.add_note(_replay(seed, sabotage))
        raise


def _replay(seed: int, sabotage: str | None) -> str:
    options = f"--trace --sabotage {sabotage}" if sabotage else "--trace"
    return f"Seed {seed} failed. Replay it: make simulate SEED={seed} ARGS='{options}'"


if __name__ == "__main__":
    main()
