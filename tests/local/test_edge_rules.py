"""The stand-ins for CloudFront and the route throttles, with an origin that a test answers for."""

import gzip
from dataclasses import replace

import pytest

from tally.local.distribution import Distribution
from tally.local.edge import Edge
from tally.local.gateway import Routes
from tally.local.messages import Reply, Request
from tally.local.template import BEHIND_EDGE, Template
from tally.local.throttles import Throttles

TEMPLATE = Template("", BEHIND_EDGE)
RESULTS = Request("GET", "/api/polls/a/results")
SHARED = "public, s-maxage=2, stale-if-error=0"


class Bench:
    def __init__(self):
        self.now, self.asked, self.replies = 0, [], []
        self.distribution = Distribution(TEMPLATE)
        origins = {"api": lambda *call: self.asked.append(call)}
        self.edge = Edge(self.distribution, origins, lambda: self.now)

    def ask(self, request=RESULTS, **headers):
        pairs = tuple((name.replace("_", "-"), value) for name, value in headers.items())
        self.edge(request._replace(headers=pairs), self.replies.append)

    def answer(self, cache_control, status=200, body=b"", **headers):
        _, respond = self.asked.pop(0)
        respond(Reply(status, {"cache-control": cache_control, **headers}, body))


@pytest.fixture
def bench():
    return Bench()


def test_simultaneous_requests_share_one_answer_until_it_expires(bench):
    for _ in range(3):
        bench.ask()
    bench.answer(SHARED)
    bench.now = 1.9
    bench.ask()
    assert (len(bench.replies), bench.asked) == (4, [])
    bench.now = 2
    bench.ask()
    assert len(bench.asked) == 1


@pytest.mark.parametrize("said", ["no-store", "private", "public, max-age=0, s-maxage=2"])
def test_an_answer_can_refuse_to_be_given_to_those_who_waited_for_it(bench, said):
    for _ in range(3):
        bench.ask()
    bench.answer(said)
    assert (len(bench.replies), len(bench.asked)) == (1, 2)


def test_forwarding_cookies_would_stop_collapsing(bench):
    behaviours = bench.distribution.behaviours
    behaviours[:] = [replace(each, forwarded_headers={"cookie"}) for each in behaviours]
    bench.ask()
    bench.ask()
    bench.answer(SHARED)
    assert len(bench.asked) == 1


@pytest.mark.parametrize(("said", "status"), [(SHARED, 503), ("public, s-maxage=2", 200)])
def test_an_expired_answer_stands_in_for_a_failure_unless_it_forbade_that(bench, said, status):
    bench.ask()
    bench.answer(said)
    bench.now = 3600
    bench.ask()
    bench.answer("no-store", 503)
    assert bench.replies[-1].status == status


@pytest.mark.parametrize("status", [403, 404, 429, 500, 503])
def test_an_error_is_not_kept(bench, status):
    bench.ask()
    bench.answer("no-store", status)
    bench.ask()
    assert len(bench.asked) == 1


def test_no_answer_of_the_api_is_kept_past_the_templates_ceiling(bench):
    bench.ask()
    bench.answer("public, s-maxage=3600")
    bench.now = TEMPLATE.property("ApiCachePolicy", "CachePolicyConfig")["MaxTTL"]
    bench.ask()
    assert len(bench.asked) == 1


def test_a_pages_query_neither_splits_the_cache_nor_reaches_the_function(bench):
    for query in ("from=mail", "from=poster"):
        bench.ask(Request("GET", "/p/a", query), authorization=query)
    ((request, _),) = bench.asked
    assert (request.query, request.header("authorization")) == ("", "")


def test_a_caller_can_choose_neither_its_address_nor_the_origin_secret(bench):
    chosen = dict.fromkeys(("cloudfront_viewer_address", "x_origin_secret", "cookie"), "chosen")
    bench.ask(Request("POST", "/api/polls/a/voters", address="127.0.0.5"), **chosen)
    assert dict(bench.asked[0][0].headers) == {
        "cloudfront-viewer-address": "127.0.0.5:443",
        "x-origin-secret": TEMPLATE.environment("VotesFunction")["ORIGIN_SECRET"],
    }


def test_compression_weakens_an_etag_and_a_known_one_gets_304(bench):
    body = b"[" + b"1," * 1000 + b"1]"
    bench.ask(accept_encoding="gzip")
    bench.answer(SHARED, body=body, etag='"3"', **{"content-type": "application/json"})
    bench.ask(accept_encoding="gzip", if_none_match='W/"3"')
    whole, known = bench.replies
    assert (gzip.decompress(whole.body), known.status, known.body) == (body, 304, b"")


def test_each_route_has_a_bucket_of_its_own_that_refills_at_its_rate(bench):
    throttles = Throttles(TEMPLATE, lambda: bench.now)

    def admitted(route_key):
        return sum(throttles.admit(route_key) for _ in range(3_000))

    assert admitted("GET /api/polls/{poll}/results") == 250
    assert admitted("PUT /api/polls/{poll}/ballot") == 1_000
    bench.now = 0.25
    assert admitted("PUT /api/polls/{poll}/ballot") == 500


def test_a_fixed_segment_wins_over_a_variable_and_head_is_not_get():
    routes = Routes(["GET /a/{id}", "GET /a/mine", "$default"])
    assert routes.match(Request("GET", "/a/mine")) == ("GET /a/mine", {})
    assert routes.match(Request("GET", "/a/7")) == ("GET /a/{id}", {"id": "7"})
    assert routes.match(Request("HEAD", "/a/7")) == ("$default", {})
