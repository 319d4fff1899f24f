"""An outcome in words and tables."""

from collections.abc import Callable, Mapping
from decimal import Decimal

import msgspec

from tally.describing import print_standings
from tally.output import counted, print_table, say
from tallystream.methods.decisions import (
    BudgetOutcome,
    MajorityOutcome,
    Outcome,
    StvOutcome,
    TopOutcome,
)
from tallystream.methods.decisions.budget import Lost
from tallystream.methods.decisions.stv import Stage
from tallystream.methods.tally import Results
from tallystream.results.views import REMOVED

_METHODS = {
    "greedy": "most points first, skipping what does not fit",
    "greedy_stop": "most points first, stopping at what does not fit",
    "equal_shares": "by the Method of Equal Shares",
}
_TIE_BREAKS = {None: "", "earlier_stage": ", a tie settled by an earlier stage", "lot": ", by lot"}


def print_results(
    results: Results, outcome: Outcome | None, titles: Mapping[int, str], currency: str | None
) -> None:
    """A question's count, then its outcome, unless that shows the count itself."""
    named = {id: title or REMOVED for id, title in titles.items()}
    if results.motion and not outcome:
        print_table(list(results.motion), [list(results.motion.values())])
    elif not results.motion and not isinstance(outcome, BudgetOutcome):
        print_standings(msgspec.to_builtins(results.entries), named)
    if outcome:
        print_outcome(outcome, named, currency)


def print_outcome(
    outcome: Outcome,
    titles: Mapping[int, str],
    currency: str | None = None,
    labels: Mapping[int, str] | None = None,
) -> None:
    """`labels` are the ids to show, where they are not the entries' numbers."""

    def label(entry: int) -> str:
        return labels[entry] if labels else str(entry)

    def name(entry: int) -> str:
        return f"{titles[entry]} (#{label(entry)})" if titles.get(entry) else f"#{label(entry)}"

    def cash(amount: Decimal) -> str:
        return f"{amount:,f} {currency or ''}".rstrip()

    if isinstance(outcome, MajorityOutcome):
        return say(_verdict(outcome))
    if isinstance(outcome, BudgetOutcome):
        rows = [(entry, "funded") for entry in outcome.funded]
        rows += [(entry, _why_lost(entry, outcome, cash)) for entry in outcome.lost]
        print_table(
            ("id", "title", "points", "cost", "outcome"),
            ((label(e.id), titles.get(e.id), e.points, cash(e.cost), why) for e, why in rows),
        )
        _print_spending(outcome, cash)
    else:
        if isinstance(outcome, StvOutcome):
            _print_stages(outcome, name, label)
        _print_winners(outcome, name)
    for tie in outcome.ties:
        say(f"The lot settled a tie, in this order: {'; '.join(map(name, tie))}.")
    return None


def _print_winners(outcome: TopOutcome | StvOutcome, name: Callable[[int], str]) -> None:
    say(f"Elected: {'; '.join(map(name, outcome.winners)) or 'nobody'}.")
    if vacant := outcome.seats - len(outcome.winners):
        say(f"Left empty: {counted(vacant, 'seat')}.")


def _print_stages(
    outcome: StvOutcome, name: Callable[[int], str], label: Callable[[int], str]
) -> None:
    def moved(stage: Stage) -> str:
        if stage.entry is None:
            return "first preferences"
        action = "surplus of {}" if stage.action == "surplus" else "{} is excluded"
        return action.format(name(stage.entry)) + _TIE_BREAKS[stage.tie_break]

    valid, seats = counted(outcome.valid, "valid vote"), counted(outcome.seats, "seat")
    say(f"{valid} for {seats}: the quota is {outcome.quota:,}.")
    for number, stage in enumerate(outcome.stages, start=1):
        elected = f" Elected: {'; '.join(map(name, stage.elected))}." if stage.elected else ""
        say(f"Stage {number}: {moved(stage)}.{elected}")
        tallies = sorted(stage.tallies.items(), key=lambda tally: -tally[1])
        figures = [f"#{label(entry)} {votes:,f}" for entry, votes in tallies]
        say("  " + "  ".join(figures + [f"exhausted {stage.exhausted:,f}"] * bool(stage.exhausted)))


def _print_spending(outcome: BudgetOutcome, cash: Callable[[Decimal], str]) -> None:
    funded = counted(len(outcome.winners), "entry", "entries")
    spent = f"{cash(outcome.spent)} of {cash(outcome.amount)}"
    say(f"Funded {funded} for {spent}, {_METHODS[outcome.method]}.")
    if outcome.voter_share is not None:
        found = " It was found by bisection, not in steps of 1." if outcome.searched else ""
        say(f"Each voter's share came to {cash(outcome.voter_share)}.{found}")


def _why_lost(entry: Lost, outcome: BudgetOutcome, cash: Callable[[Decimal], str]) -> str:
    left = cash(entry.left or Decimal(0))
    return {
        "no_votes": "no votes",
        "below_minimum": f"under {counted(outcome.min_points, 'point')}",
        "does_not_fit": f"only {left} was left",
        "after_stop": "funding had stopped",
        "supporters_short": f"its supporters had {left} left",
    }[entry.reason]


def _verdict(outcome: MajorityOutcome) -> str:
    votes = (
        f"{outcome.in_favour:,} for, {outcome.against:,} against, {outcome.abstain:,} abstaining"
    )
    if outcome.reason == "no_quorum":
        return f"The motion falls, short of its quorum of {outcome.quorum:,}: {votes}."
    needed = f"It needed {outcome.needed:,} for ({outcome.share or 'more than half'})."
    return f"The motion {'passes' if outcome.passed else 'falls'}: {votes}. {needed}"
