from typing import Literal

from msgspec import Struct

from tallystream.forms import Paging
from tallystream.http.requests import Request
from tallystream.http.routes import Routes
from tallystream.permissions import Permission
from tallystream.voters import codes, listing, voids
from tallystream.voters.codes import Codes
from tallystream.voters.forms import CodeOrder, CodeRange, Voids
from tallystream.voters.listing import VoterPage

routes = Routes()


class AppKey(Struct):
    key: str
    algorithm: Literal["HS256"]


class VoidedBallots(Struct):
    voided: list[voids.Voided]


@routes.add("POST /api/polls/{poll}/codes", Permission.MANAGE_POLL, status=201)
def issue_codes(request: Request, form: CodeOrder) -> Codes:
    return codes.issue(request.runtime, request.by, request.poll_id, form.count)


@routes.add("GET /api/polls/{poll}/codes", Permission.MANAGE_POLL)
def list_codes(request: Request, query: CodeRange) -> Codes:
    return codes.issued(request.runtime, request.by, request.poll_id, query.first, query.count)


@routes.add("GET /api/polls/{poll}/key", Permission.MANAGE_POLL)
def read_the_app_key(request: Request) -> AppKey:
    return AppKey(codes.app_key(request.runtime, request.by, request.poll_id), "HS256")


@routes.add("GET /api/polls/{poll}/voters", Permission.AUDIT)
def list_voters(request: Request, query: Paging) -> VoterPage:
    return listing.voters(request.runtime, request.poll_id, query.cursor)


@routes.add("POST /api/polls/{poll}/voids", Permission.MANAGE_POLL)
def void_ballots(request: Request, form: Voids) -> VoidedBallots:
    return VoidedBallots(voids.void(request.runtime, request.by, request.poll_id, form))
