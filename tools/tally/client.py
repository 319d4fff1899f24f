"""The HTTP API, as an organiser calls it."""

import random
import time
from collections.abc import Iterator
from functools import cached_property
from http import HTTPStatus
from typing import Any, Literal

import click
import httpx

_ATTEMPTS = 5
_TIMEOUT_SECONDS = 35


class ApiError(click.ClickException):
    """Branch on `code` and the fields of `problem`. The message is for people."""

    def __init__(self, response: httpx.Response, was_repeated: bool = False) -> None:
        self.status = response.status_code
        self.is_refusal = response.is_client_error  # so this attempt wrote nothing
        self.was_repeated = was_repeated
        is_problem = response.headers.get("content-type") == "application/problem+json"
        # The gateway, the CDN and S3 answer in forms of their own.
        self.problem: dict[str, Any] = response.json() if is_problem else {}
        self.code: str | None = self.problem.get("code")
        address = response.url.copy_with(query=None)  # a query may hold a signature
        detail = self.problem.get("detail", f"{address} did not work.")
        super().__init__(f"{detail} (HTTP {self.status})")


class Client:
    def __init__(self, url: str, token: str | None) -> None:
        self.is_local = httpx.URL(url).host in ("127.0.0.1", "localhost")
        self._http = httpx.Client(
            base_url=url,
            headers={"authorization": f"Bearer {token.strip()}"} if token else {},
            timeout=_TIMEOUT_SECONDS,
            trust_env=not self.is_local,
        )

    @cached_property
    def storage(self) -> "Client":
        """For the signed S3 addresses that the API hands out, which must never see the token."""
        return Client(str(self._http.base_url), None)

    def request(
        self,
        method: str,
        path: str,
        *,
        version: int | Literal["*"] | None = None,
        repeatable: bool = False,
        **options: Any,
    ) -> httpx.Response:
        """Takes httpx's options. After an unknown outcome, only a repeatable one goes again."""
        repeatable |= method == "GET"
        if version is not None:
            if_match = "*" if version == "*" else f'"{version}"'
            options["headers"] = options.get("headers", {}) | {"if-match": if_match}
        for attempt in range(_ATTEMPTS):
            time.sleep(random.uniform(0, 0.2 * (2**attempt - 1)))
            try:
                response = self._http.request(method, path, **options)
            except httpx.TransportError as error:
                failure = click.ClickException(
                    f"No answer from {error.request.url.netloc.decode()}: {error}"
                )
                again = repeatable and not isinstance(error, httpx.ConnectError)
            else:
                if response.is_success:
                    return response
                failure = ApiError(response, was_repeated=attempt > 0)
                throttled = response.status_code == HTTPStatus.TOO_MANY_REQUESTS
                again = throttled or (repeatable and response.is_server_error)
            if not again:
                break
        raise failure

    def json(self, method: str, path: str, **options: Any) -> Any:
        return self.request(method, path, **options).json()

    def pages(self, path: str, **params: str) -> Iterator[dict[str, Any]]:
        while True:
            page = self.json("GET", path, params=params)
            yield page
            if not page["next"]:
                return
            params["cursor"] = page["next"]

    def every(self, path: str, **params: str) -> Iterator[dict[str, Any]]:
        """All the items of a paged list. A page holds them under the last word of its path."""
        for page in self.pages(path, **params):
            yield from page[path.rpartition("/")[2]]
