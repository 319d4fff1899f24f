from tallystream.http.requests import Request
from tallystream.http.responses import Created
from tallystream.http.routes import Caller, Routes
from tallystream.versions import Expected
from tallystream.voting.forms import BallotForm, SignIn
from tallystream.voting.service import Voting
from tallystream.voting.views import BallotView, SignedIn, ballot_view

routes = Routes()


@routes.add("POST /api/polls/{poll}/voters", Caller.ANYONE, status=201)
def admit_a_voter(request: Request, form: SignIn) -> SignedIn:
    return SignedIn(request.runtime.kept(Voting).admit(request.poll_id, form.code))


@routes.add("PUT /api/polls/{poll}/ballot", Caller.VOTER)
def cast_a_ballot(
    request: Request, form: BallotForm, expected: Expected
) -> BallotView | Created[BallotView]:
    voting = request.runtime.kept(Voting)
    cast = voting.cast(request.poll_id, request.token, form, expected, request.id)
    view = ballot_view(cast.poll, cast.ballot)
    return Created(view) if cast.first else view


@routes.add("GET /api/polls/{poll}/ballot", Caller.VOTER)
def read_your_ballot(request: Request) -> BallotView:
    cast = request.runtime.kept(Voting).ballot(request.poll_id, request.token)
    return ballot_view(cast.poll, cast.ballot)
