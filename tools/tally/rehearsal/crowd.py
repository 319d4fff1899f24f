"""Requests sent on a timetable, whether or not earlier ones have been answered.

Latency runs from when a request was due. A sender that waited for answers would ease off just
when the stack is slow, and hide that it was.
"""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import httpx

NO_ANSWER, NOT_SENT = "no answer", "not sent"

_SENDERS = 256
_TIMEOUT_SECONDS = 10
# Later than this a request is dropped, so that a rehearsal ends on time however slow the stack is.
_LATEST_START_SECONDS = 5


@dataclass(eq=False, slots=True)
class Request:
    due: float  # seconds into the rehearsal, like the other times here
    method: str
    path: str
    # httpx's options, from the answer to the request that led to this one.
    options: Callable[[Any], dict[str, Any]] = lambda _: {}
    follow_up: "Request | None" = None  # due as soon as this one has succeeded
    outcome: int | str = NOT_SENT
    sent: float = 0
    answered: float = 0

    @property
    def succeeded(self) -> bool:
        return isinstance(self.outcome, int) and httpx.codes.is_success(self.outcome)

    @property
    def in_doubt(self) -> bool:
        """It may or may not have been stored."""
        return self.outcome == NO_ANSWER or (isinstance(self.outcome, int) and self.outcome >= 500)


class Crowd:
    def __init__(self, url: str, *, use_proxies: bool) -> None:
        # A client for each thread: one shared pool of connections slows as it grows.
        self._settings: dict[str, Any] = {
            "base_url": url,
            "timeout": _TIMEOUT_SECONDS,
            "trust_env": use_proxies,
            "verify": httpx.create_ssl_context(),
        }
        self._clients: dict[int, httpx.Client] = {}
        self._began = time.monotonic()

    def seconds(self) -> float:
        return time.monotonic() - self._began

    def play(self, timetable: Iterable[Request], on_due: Callable[[Request], None]) -> None:
        senders = ThreadPoolExecutor(_SENDERS)
        try:
            for request in timetable:
                time.sleep(max(0, request.due - self.seconds()))
                senders.submit(self._send, request)
                on_due(request)
            senders.shutdown()
        finally:
            senders.shutdown(cancel_futures=True)  # on Ctrl-C, send no more

    def client(self) -> httpx.Client:
        thread = threading.get_ident()
        if thread not in self._clients:
            self._clients[thread] = httpx.Client(**self._settings)
        return self._clients[thread]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def _send(self, request: Request, before: httpx.Response | None = None) -> None:
        request.sent = self.seconds()
        if request.sent - request.due > _LATEST_START_SECONDS:
            return
        try:
            reply = self.client().request(request.method, request.path, **request.options(before))
            request.outcome = reply.status_code
        except httpx.HTTPError:
            request.outcome = NO_ANSWER
        request.answered = self.seconds()
        if request.succeeded and request.follow_up:
            request.follow_up.due = request.answered
            self._send(request.follow_up, reply)
