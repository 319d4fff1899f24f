"""What every decision takes, and what their outcomes have in common."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Annotated, ClassVar, Self, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from tallystream.money import Money

MOST_ENTRIES = 5_000
RULES_WITH_ENTRIES = frozenset({"single", "approval", "points", "ranked"})

Seats = Annotated[int, Meta(ge=1, le=MOST_ENTRIES)]
# One ballot's (entry, points) pairs, best first for a ranking. Unknown entries are passed over.
Scores: TypeAlias = Sequence[tuple[int, int]]
# Each ballot with its weight. Read once, so it may be a stream.
WeightedBallots: TypeAlias = Iterable[tuple[Scores, int]]
# Entries that only the lot could tell apart, luckiest first.
Tie: TypeAlias = list[int]
# Called every few seconds of a long decision, so that the steward can keep its lease.
Pulse: TypeAlias = Callable[[], None]


def no_pulse() -> None:
    pass


class Candidate(Struct, frozen=True):
    id: int
    cost: Money | None = None


class BaseDecision(
    Struct, frozen=True, tag_field="kind", omit_defaults=True, forbid_unknown_fields=True
):
    rule_kinds: ClassVar[frozenset[str]] = RULES_WITH_ENTRIES
    needs_costs: ClassVar[bool] = False
    first_preferences: ClassVar[bool] = False

    @property
    def most_entries(self) -> int:
        """The largest question that the steward can decide this way."""
        return MOST_ENTRIES

    @property
    def needs_ballots(self) -> bool:
        """If not, each entry's points decide, so one ballot that holds the sums will do."""
        return False

    def fits_the_steward(self, distinct_ballots: int, picks: int) -> bool:
        """Whether these ballots can be decided in its memory and one invocation."""
        return True


class BaseOutcome(Struct, frozen=True, tag_field="kind"):
    def abridged(self) -> Self:
        """Without the lists that explain it, for a place that has no room for them."""
        lists = {"stages", "ties", "funded", "lost"}.intersection(self.__struct_fields__)
        return replace(self, **{name: [] for name in lists})


def in_lot_order(entries: Sequence[Candidate], lot: Sequence[int]) -> list[int]:
    """The entries' ids, luckiest first."""
    luck = {entry: place for place, entry in enumerate(lot)}
    return sorted((entry.id for entry in entries), key=luck.__getitem__)


def sum_points(ids: Iterable[int], ballots: WeightedBallots) -> dict[int, int]:
    points = dict.fromkeys(ids, 0)
    for scores, weight in ballots:
        for entry, given in scores:
            if entry in points:
                points[entry] += given * weight
    return points


def levels(points: dict[int, int]) -> list[list[int]]:
    """Entries grouped by equal points, most first. Within a group they keep their order."""
    ranking = sorted(points, key=points.__getitem__, reverse=True)
    return [list(level) for _, level in groupby(ranking, points.__getitem__)]
