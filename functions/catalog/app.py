"""The routes for staff, and the public reads of polls and entries."""

from tallystream import description
from tallystream.access.gate import identify
from tallystream.http.api import Api
from tallystream.results.routes import crowd_routes
from tallystream.runtime import Runtime
from tallystream.voting.routes import routes as voters_routes


def build(runtime: Runtime) -> Api:
    runtime.client("dynamodb")
    served_elsewhere = [*voters_routes, *crowd_routes]
    routes = [route for route in description.every_route() if route not in served_elsewhere]
    return Api(runtime, routes, gate=identify)


handler = build(Runtime())
