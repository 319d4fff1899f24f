"""Stands in for API Gateway: matches the template's routes and invokes their functions."""

import json
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any, Protocol

from starlette.routing import compile_path

from tally.local.messages import Reply, Request
from tally.local.payload import http_event, response_body
from tally.local.throttles import Throttles

DEFAULT_ROUTE = "$default"


class Invocable(Protocol):
    def invoke(self, event: Any) -> Any: ...


class Routes:
    def __init__(self, route_keys: Iterable[str]) -> None:
        # Where two routes match, a fixed segment wins over a variable: "{" sorts after letters.
        self._patterns = {
            key: compile_path(key.partition(" ")[2].replace("+}", ":path}"))[0]
            for key in sorted(route_keys)
            if key != DEFAULT_ROUTE
        }

    def match(self, request: Request) -> tuple[str, dict[str, str]]:
        """The route key, and the path's parameters."""
        for key, pattern in self._patterns.items():
            if key.startswith(f"{request.method} ") and (found := pattern.match(request.path)):
                return key, found.groupdict()
        return DEFAULT_ROUTE, {}


class Gateway:
    def __init__(
        self, functions: Mapping[str, Invocable], throttles: Throttles | None = None
    ) -> None:
        """`functions` are by route key."""
        self._functions, self._routes, self._throttles = functions, Routes(functions), throttles

    def answer(self, request: Request) -> Reply:
        route_key, parameters = self._routes.match(request)
        if route_key not in self._functions:
            return own_reply(HTTPStatus.NOT_FOUND)
        if self._throttles and not self._throttles.admit(route_key):
            return own_reply(HTTPStatus.TOO_MANY_REQUESTS)
        event = http_event(
            route_key,
            request.method,
            request.path,
            path_parameters=parameters,
            query=request.query,
            headers=request.headers,
            body=request.body,
            source_ip=request.address,
        )
        reply = self._functions[route_key].invoke(event)
        headers = {name.lower(): value for name, value in reply["headers"].items()}
        return Reply(reply["statusCode"], headers, response_body(reply))


def own_reply(status: HTTPStatus) -> Reply:
    """What API Gateway says when no function answers."""
    body = json.dumps({"message": status.phrase}).encode()
    return Reply(status, {"content-type": "application/json"}, body)
