"""What a crowd watches: results and turnout. Anyone can call it, so it holds no key."""

from tallystream.access.remote_gate import identify
from tallystream.http.api import Api
from tallystream.results.routes import crowd_routes
from tallystream.runtime import Runtime


def build(runtime: Runtime) -> Api:
    runtime.client("dynamodb")
    return Api(runtime, crowd_routes, gate=identify)


handler = build(Runtime())
