from tallystream.catalog import erasing, listing
from tallystream.catalog.listing import EntryQuery
from tallystream.entries.routes import poll_of
from tallystream.entries.views import EntryPage, listed
from tallystream.forms import EntryId
from tallystream.http.requests import Request
from tallystream.http.routes import Caller, Routes
from tallystream.limits import CATALOG_EDGE_SECONDS
from tallystream.permissions import Permission

routes = Routes()


@routes.add("GET /api/polls/{poll}/entries", Caller.VIEWER, cache_seconds=CATALOG_EDGE_SECONDS)
def list_entries(request: Request, query: EntryQuery) -> EntryPage:
    viewer = None if request.is_anonymous else lambda: request.principal
    entries, last = listing.page(request.runtime, poll_of(request), query, viewer)
    return EntryPage([*map(listed, entries)], last)


@routes.add("DELETE /api/polls/{poll}/entries/{id}", Permission.MODERATE, status=204)
def erase_an_entry(request: Request, id: EntryId) -> None:
    erasing.erase(request.runtime, request.by, request.poll_id, id)
