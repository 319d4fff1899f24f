"""What make/bench.mk runs. Each command prints its tables, and its goals beside its figures."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import cold, goals, lost_updates, saved
from benchmarks.built import Build
from benchmarks.report.parts import PARTS
from benchmarks.report.verdicts import table
from benchmarks.rig import Rig, running_rig
from benchmarks.saved import Saved, Setting
from benchmarks.wide import run as wide_pass

_EXISTING = click.Path(exists=True, path_type=Path)


def _writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Checked first, so that a typo does not cost a whole run."""
    if path and not os.access(path.parent, os.W_OK):
        raise click.BadParameter(f"{path.parent} is not a folder that you can write to.")
    return path


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("names", type=click.Choice(list(PARTS)), nargs=-1, required=True)
@click.option("--python", type=_EXISTING, help="Lambda's, for the parts that start a process.")
@click.option("--build", "folder", type=_EXISTING)
@click.option("--data", type=_EXISTING)
@click.option("--updates", type=click.IntRange(1, 1_000), default=100, help="For each worker.")
@click.option("--json", "file", type=click.Path(dir_okay=False, path_type=Path), callback=_writable)
def run(
    names: tuple[str, ...],
    python: Path,
    folder: Path,
    data: Path | None,
    updates: int,
    file: Path | None,
) -> None:
    build = Build(python, folder)
    measures: dict[str, Callable[[Rig], object]] = {
        "counting": lambda rig: goals.measure_counting(rig, build, data),
        "serving": goals.measure_serving,
        "cold": lambda rig: cold.starts(rig, build),
        "lost-updates": lambda rig: lost_updates.cells(rig, updates),
        "wide": lambda rig: wide_pass.at_both_sizes(rig, build),
    }
    results = {}
    for name in names:
        setting = Setting.now()
        with running_rig() as rig:
            results[name] = Saved(setting, measures[name](rig))
    if file:
        saved.write(file, results if len(names) > 1 else results[names[0]])
    for name, result in results.items():
        part = PARTS[name]
        texts = [*part.tables(result.figures).values(), table(part.verdicts(result.figures))]
        click.echo("\n\n".join(texts), nl=True)


@main.command()
def page() -> None:
    from benchmarks.report.page import rewrite

    rewrite()


if __name__ == "__main__":
    main()
