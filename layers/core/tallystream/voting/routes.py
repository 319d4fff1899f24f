from tallystream.http.requests import Request
from tallystream.http.responses import Created
from tallystream.http.routes import Caller, Routes
from tallystream.versions import Expected
from tallystream.voting.forms import BallotForm, SignIn
from tallystream.voting.service import Booth
from tallystream.voting.sign_in import sign_in
from tallystream.voting.views import BallotView, SignedIn, ballot_view

routes = Routes()


@routes.add("POST /api/polls/{poll}/voters", Caller.ANYONE, status=201)
def admit_a_voter(request: Request, form: SignIn) -> SignedIn:
    return SignedIn(sign_in(request.runtime, request.poll_id, form))


@routes.add("PUT /api/polls/{poll}/ballot", Caller.VOTER)
def cast_a_ballot(
    request: Request, form: BallotForm, expected: Expected
) -> BallotView | Created[BallotView]:
    cast = _booth(request).cast(form, expected)
    return Created(ballot_view(cast)) if cast.first else ballot_view(cast)


@routes.add("GET /api/polls/{poll}/ballot", Caller.VOTER)
def read_your_ballot(request: Request) -> BallotView:
    return ballot_view(_booth(request).read())


def _booth(request: Request) -> Booth:
    return Booth(request.runtime, request.poll_id, request.token, request.id)
