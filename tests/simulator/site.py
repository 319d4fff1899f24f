"""The HTTP API, as the simulated clients call it."""

import json
from datetime import UTC, datetime
from typing import Any

from tally.local.payload import http_event
from tallystream.access.tokens import organiser_token
from tests.simulator.aws.errors import Breach
from tests.simulator.aws.services import Secrets
from tests.simulator.cloud import TEMPLATE, Cloud
from tests.simulator.functions import Crashed, Functions
from tests.simulator.journal import Answer, Journal

_ROUTES = TEMPLATE.routes()
_ORGANISER = organiser_token(Secrets.KEY, "organiser", datetime(2100, 1, 1, tzinfo=UTC))
_MOST_TRIES = 200


class Site:
    """One poll's routes. A request is the organiser's unless it says whose token it carries."""

    def __init__(self, cloud: Cloud, functions: Functions, journal: Journal, poll_id: str) -> None:
        self._cloud = cloud
        self._functions = functions
        self._journal = journal
        self.poll_id = poll_id
        self.calls = 0  # how many calls to AWS the latest answer took

    def send(
        self,
        route_key: str,
        body: Any = None,
        *,
        token: str = _ORGANISER,
        if_match: str | None = None,
        entry: int = 0,
    ) -> Answer:
        method, pattern = route_key.split()
        parameters = {"poll": self.poll_id, "id": str(entry)}
        headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        if if_match:
            headers["if-match"] = if_match if if_match == "*" else f'"{if_match}"'
        event = http_event(
            route_key,
            method,
            pattern.format_map(parameters),
            path_parameters={n: value for n, value in parameters.items() if f"{{{n}}}" in pattern},
            headers=headers.items(),
            body=json.dumps(body).encode() if body else b"",
        )
        sent_at = self._cloud.time.now()
        try:
            reply, self.calls = self._functions.invoke(_ROUTES[route_key], event)
        except Crashed:
            reply = {"statusCode": 0, "body": ""}
        status, text = reply["statusCode"], reply["body"]
        self._cloud.note(method, event["rawPath"], token[-6:], body, if_match, "->", status, text)
        if status == 500:
            self._journal.server_errors.append(f"{route_key} answered 500.")
        return Answer(status, json.loads(text or "null"), sent_at, self._cloud.time.now())

    def insist(self, route_key: str, body: Any = None, **options: Any) -> Answer:
        """Sends the request again for as long as its outcome is unknown."""
        for _ in range(_MOST_TRIES):
            answer = self.send(route_key, body, **options)
            if not answer.unknown:
                return answer
            self._cloud.pause(1)
        raise Breach(f"{route_key} got no answer in {_MOST_TRIES} tries.")
