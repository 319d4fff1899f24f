"""Results with their entries' names, as a file to keep."""

from msgspec import Struct

from tallystream.encoding import to_json
from tallystream.entries import store as entries
from tallystream.polls import store as polls
from tallystream.polls.lifecycle import check_unsealed
from tallystream.results.service import results_of
from tallystream.runtime import Runtime
from tallystream.spreadsheet import to_csv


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

    def as_file(self, format: str) -> bytes:
        if format == "json":
            return to_json(self).encode()
        columns = ExportedEntry.__struct_fields__
        status = "final" if self.final else "provisional"
        rows = ([*(_cell(getattr(row, name)) for name in columns), status] for row in self.entries)
        return to_csv([(*columns, "status"), *rows])


def export(runtime: Runtime, poll_id: str) -> Export:
    poll = polls.require(runtime, poll_id)
    check_unsealed(poll)
    results = results_of(runtime, poll)
    catalog, tied_ranks = {e.id: e for e in entries.every(runtime, poll)}, results.tied_ranks()
    rows = []
    for place in results.entries:
        entry, tied = catalog[place.id], place.rank in tied_ranks
        naming = (entry.id, entry.ref, entry.title, entry.owner, entry.category)
        rows.append(ExportedEntry(place.rank, tied, *naming, place.votes, place.points))
    return Export(poll.id, poll.title, results.final, results.ballots, rows)


def _cell(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
