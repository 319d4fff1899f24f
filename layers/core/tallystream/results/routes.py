import gzip
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tallystream import limits
from tallystream.errors import Conflict
from tallystream.forms import Id, NumberPaging, Paging, Query
from tallystream.http.requests import Request
from tallystream.http.responses import HttpResponse, respond
from tallystream.http.routes import Caller, Routes
from tallystream.limits import RESULTS_CACHE_SECONDS
from tallystream.permissions import Permission
from tallystream.polls.views import PollView, poll_view
from tallystream.results import downloads, exports, recount
from tallystream.results.downloads import ArchiveLink
from tallystream.results.recount import RecountPage
from tallystream.results.service import ResultsView, Viewing
from tallystream.results.turnout import Sample
from tallystream.voting.forms import InQuestion

crowd_routes, audit_routes = Routes(), Routes()

_FILE_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}


class ExportQuery(Query, frozen=True):
    format: Literal["csv", "json"] = "json"


class ArchiveQuery(Query, frozen=True):
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")] | None = None


class RecountQuery(Paging, frozen=True):
    question: Id | None = None


class TurnoutQuery(NumberPaging, frozen=True):
    series: bool = True


class TurnoutView(Struct):
    poll: PollView
    ballots: int
    series: list[Sample]
    next: str | None


@crowd_routes.add(
    "GET /api/polls/{poll}/results", Caller.VIEWER, cache_seconds=RESULTS_CACHE_SECONDS
)
def read_results(request: Request, query: InQuestion) -> ResultsView:
    viewer = None if request.is_anonymous else lambda: request.principal
    return request.runtime.kept(Viewing).results(request.poll_id, query.question, viewer)


@crowd_routes.add(
    "GET /api/polls/{poll}/turnout", Caller.ANYONE, cache_seconds=RESULTS_CACHE_SECONDS
)
def read_turnout(request: Request, query: TurnoutQuery) -> TurnoutView:
    seen = request.runtime.kept(Viewing).turnout(
        request.poll_id, query.cursor, with_series=query.series
    )
    poll = poll_view(seen.poll, request.runtime.now())
    return TurnoutView(poll, seen.ballots, seen.series, seen.earlier)


@audit_routes.add("GET /api/polls/{poll}/recount", Permission.AUDIT)
def recount_ballots(request: Request, query: RecountQuery) -> RecountPage:
    return recount.page(request.runtime, request.poll_id, query.question, query.cursor)


@audit_routes.add("GET /api/polls/{poll}/archive", Permission.AUDIT)
def find_the_archive(request: Request, query: ArchiveQuery) -> ArchiveLink:
    return downloads.archive_link(request.runtime, request.poll_id, query.sha256)


@audit_routes.add("GET /api/polls/{poll}/export", Permission.AUDIT, file_answer=exports.Export)
def export_results(request: Request, query: ExportQuery) -> HttpResponse:
    export = exports.export(request.runtime, request.poll_id)
    body = export.as_file(query.format)
    headers = {
        "content-type": _FILE_TYPES[query.format],
        "content-disposition": f'attachment; filename="{export.poll}-results.{query.format}"',
    }
    if len(body) > limits.ANSWER_BYTES and request.accepts_gzip:
        body, headers["content-encoding"] = gzip.compress(body, 6), "gzip"
    if len(body) > limits.ANSWER_BYTES:
        remedy = (
            "read results and entries apart"
            if request.accepts_gzip
            else "send Accept-Encoding: gzip"
        )
        message = f"This poll's export is too large for one answer: {remedy}."
        raise Conflict("export_too_large", message)
    return respond(body, headers=headers)
