"""One question's results, as the API answers and exports them."""

from collections.abc import Iterable, Iterator

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import astuple, replace

from tallystream.encoding import that_fit, to_json
from tallystream.methods.decisions import BudgetOutcome, MajorityOutcome, Outcome
from tallystream.methods.tally import Results, Standing
from tallystream.spreadsheet import to_csv

REMOVED = "(removed)"
_ROWS_BYTES = 3_000_000  # which leaves room for an outcome


class ResultsView(Results, frozen=True):
    question: str | UnsetType = UNSET  # only where there are several
    outcome: Outcome | UnsetType | None = UNSET  # once final
    paper: int | UnsetType = UNSET
    # With `limit`: what tells a page that its poll is old, and what the list leaves out.
    edition: str | UnsetType = UNSET
    turnout: int | UnsetType = UNSET  # ballots that answer any question
    total: int | UnsetType = UNSET
    tied: int | UnsetType = UNSET


def leaders(view: ResultsView, titles: Iterable[str], limit: int) -> ResultsView:
    """`titles` are those of the view's entries, in order. It gives as many as fit in an answer."""
    shown = [
        replace(row, title=title) if title else replace(row, title=REMOVED, erased=True)
        for row, title in zip(view.entries[:limit], titles, strict=False)
    ]
    shown = that_fit(shown, _ROWS_BYTES)
    rest = view.entries[len(shown) :]
    tied = sum(row.points > 0 and row.rank == shown[-1].rank for row in rest)
    return replace(view, entries=shown, total=len(view.entries), tied=tied)


class Named(Struct, frozen=True):
    """What an export shows of an entry."""

    id: int
    ref: str | None
    title: str
    owner: str | None
    category: str | None


class ExportedEntry(Struct):
    rank: int
    tied: bool
    id: int
    ref: str | None
    title: str
    owner: str | None
    category: str | None
    votes: int
    points: int


class Export(Struct):
    poll: str
    title: str
    final: bool
    ballots: int
    entries: list[ExportedEntry]
    question: str | UnsetType = UNSET
    motion: dict[str, int] | UnsetType = UNSET
    outcome: Outcome | UnsetType | None = UNSET
    paper: int | UnsetType = UNSET

    @classmethod
    def of(cls, poll_id: str, title: str, view: ResultsView, names: Iterable[Named]) -> "Export":
        catalog, tied_ranks = {named.id: named for named in names}, view.tied_ranks()

        def row(s: Standing) -> ExportedEntry:
            named = replace(catalog[s.id], title=catalog[s.id].title or REMOVED)
            id, ref, title, owner, category = astuple(named)
            tied = s.rank in tied_ranks
            return ExportedEntry(s.rank, tied, id, ref, title, owner, category, s.votes, s.points)

        rows = list(map(row, view.entries))
        facts = view.question, view.motion, view.outcome, view.paper
        return cls(poll_id, title, view.final, view.ballots, rows, *facts)

    def as_file(self, format: str) -> bytes:
        return to_json(self).encode() if format == "json" else to_csv(self._rows())

    def _rows(self) -> Iterator[tuple[object, ...]]:
        status, outcome = "final" if self.final else "provisional", self.outcome or None
        if self.motion is not UNSET:
            passed = isinstance(outcome, MajorityOutcome) and (outcome.reason or "passed")
            yield *self.motion, "status", "outcome"
            yield *self.motion.values(), status, passed or None
            return
        extra, cells = _outcome_columns(outcome, [row.id for row in self.entries])
        yield *ExportedEntry.__struct_fields__, "status", *extra
        for row in self.entries:
            yield (*map(_cell, (*astuple(row), status, *cells.get(row.id, ()))),)


def _outcome_columns(
    outcome: Outcome | None, ids: list[int]
) -> tuple[tuple[str, ...], dict[int, tuple[object, ...]]]:
    if not outcome or isinstance(outcome, MajorityOutcome):
        return (), {}
    drawn, winners = {id for tie in outcome.ties for id in tie}, set(outcome.winners)
    if isinstance(outcome, BudgetOutcome):
        fates = [(entry, "funded") for entry in outcome.funded]
        fates += [(entry, entry.reason) for entry in outcome.lost]
        return ("outcome", "by_lot", "cost"), {e.id: (f, e.id in drawn, e.cost) for e, f in fates}
    return ("outcome", "by_lot"), {
        id: ("elected" if id in winners else "not_elected", id in drawn) for id in ids
    }


def _cell(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
