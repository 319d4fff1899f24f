"""A rule says what a ballot may hold. Each kind is a module here, and a member of `Rule`."""

from tallystream.methods.rules.approval import Approval
from tallystream.methods.rules.base import Answer
from tallystream.methods.rules.motion import Motion
from tallystream.methods.rules.points import Points
from tallystream.methods.rules.ranked import Ranked
from tallystream.methods.rules.single import Single

__all__ = ["Answer", "Approval", "Motion", "Points", "Ranked", "Rule", "Single"]

Rule = Single | Approval | Points | Ranked | Motion
