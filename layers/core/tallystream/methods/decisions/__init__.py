"""Decisions turn a question's ballots into an outcome that explains itself.

The steward, `tally verify` and `tally count` all call the same `decide`. docs/methods.md states
each method's rules.
"""

from tallystream.methods.decisions.base import Candidate, Scores, WeightedBallots
from tallystream.methods.decisions.budget import Budget, BudgetOutcome
from tallystream.methods.decisions.majority import Majority, MajorityOutcome
from tallystream.methods.decisions.stv import Stv, StvOutcome
from tallystream.methods.decisions.top import Top, TopOutcome

Decision = Top | Stv | Budget | Majority
Outcome = TopOutcome | StvOutcome | BudgetOutcome | MajorityOutcome

__all__ = [
    "Budget",
    "BudgetOutcome",
    "Candidate",
    "Decision",
    "Majority",
    "MajorityOutcome",
    "Outcome",
    "Scores",
    "Stv",
    "StvOutcome",
    "Top",
    "TopOutcome",
    "WeightedBallots",
]
