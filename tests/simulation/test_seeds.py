import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulator import auditor, journal
from tests.simulator.cloud import Cloud
from tests.simulator.faults import Fault
from tests.simulator.run import simulate
from tests.simulator.sabotage import Sabotage
from tests.simulator.totals import Totals

ROOT = Path(__file__).parents[2]
# Any change to the product deals the seeds anew, so tests go on until they meet what they need.
SEEDS = range(1, 101)
QUICK_SEEDS = 20


def command(*arguments, hash_seed="0"):
    return subprocess.run(
        [sys.executable, "-m", "tests.simulator", *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
    )


def first_failure(sabotage, figure):
    for seed in SEEDS:
        verdict = simulate(Cloud(seed), sabotage).verdict
        if getattr(verdict, figure):
            return seed, verdict
    raise AssertionError(f"Nothing caught {sabotage}.")


def test_a_quick_set_of_seeds_meets_every_fault_and_miscounts_nothing():
    totals = Totals()
    for seed in SEEDS:
        outcome = simulate(Cloud(seed))
        assert outcome.verdict.complaints == [], f"make simulate SEED={seed}"
        totals.add(outcome)
        missing = [fault for fault in Fault if not totals.fired[fault]]
        if seed >= QUICK_SEEDS and not missing:
            break
    assert missing == []


def test_a_run_knows_what_it_never_tried():
    totals = Totals()
    assert totals.untried() == list(Fault)
    totals.add(simulate(Cloud(1)))
    assert any(name.startswith("crash after a call (steward: ") for name in totals.untried())


def test_a_page_written_without_its_condition_is_caught_counting_twice():
    _, verdict = first_failure(Sabotage.NO_PAGE_CONDITION, "counted_twice")
    assert "the live count" in verdict.complaints[0]


def test_keys_written_outside_the_transaction_are_caught_losing_votes():
    _, verdict = first_failure(Sabotage.KEYS_OUTSIDE_TRANSACTION, "lost")
    assert "the live count" in verdict.complaints[0]


def test_certifying_too_early_is_caught_and_the_seed_replays_in_any_process():
    seed, verdict = first_failure(Sabotage.EARLY_CERTIFICATION, "lost")
    assert any("the final result lacks" in complaint for complaint in verdict.complaints)

    arguments = ("--seed", str(seed), "--sabotage", "early-certification", "--trace")
    one, other = (command(*arguments, hash_seed=hash_seed) for hash_seed in "12")
    assert one.returncode == 1
    assert f"make simulate SEED={seed} " in one.stdout
    assert verdict.complaints[0] in one.stdout
    # The last line is the time that it took.
    assert one.stdout.splitlines()[:-1] == other.stdout.splitlines()[:-1]


@pytest.mark.parametrize("module", [auditor, journal])
def test_the_auditor_shares_no_code_with_the_product(module):
    nodes = list(ast.walk(ast.parse(Path(module.__file__).read_text())))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    foreign = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert foreign <= {"tests.simulator.journal"}
