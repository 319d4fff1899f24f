"""Answers, as Powertools' resolver takes them."""

from http import HTTPStatus
from typing import Any, Generic, TypeVar

from aws_lambda_powertools.event_handler import Response
from msgspec import Struct

T = TypeVar("T")

HttpResponse = Response[Any]

_DEFAULT_HEADERS = {
    "content-type": "application/json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
}


class Created(Struct, Generic[T], frozen=True):
    """The answer of a route that only sometimes makes something new, when it did."""

    view: T


def shared_for(seconds: int) -> str:
    """A Cache-Control for the edge. Without the last part it would serve old answers on a 5xx."""
    return f"public, s-maxage={seconds}, stale-if-error=0"


def respond(
    body: str | bytes = "", status: int = HTTPStatus.OK, headers: dict[str, str] | None = None
) -> HttpResponse:
    return Response(int(status), body=body, headers=_DEFAULT_HEADERS | (headers or {}))
