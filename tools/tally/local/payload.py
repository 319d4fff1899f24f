"""HTTP API's payload format 2.0."""

import base64
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl
from uuid import uuid4

from tally.local.template import ACCOUNT


def http_event(
    route_key: str,
    method: str,
    path: str,
    *,
    path_parameters: Mapping[str, str] | None = None,
    query: str = "",
    headers: Iterable[tuple[str, str]] = (),
    body: bytes = b"",
    source_ip: str = "127.0.0.1",
) -> dict[str, Any]:
    joined = _joined((name.lower(), value) for name, value in headers)
    cookies = joined.pop("cookie", None)
    optional = {
        "cookies": cookies and cookies.split("; "),
        "pathParameters": path_parameters and dict(path_parameters),
        "queryStringParameters": _joined(parse_qsl(query, keep_blank_values=True)),
    }
    return {
        "version": "2.0",
        "routeKey": route_key,
        "rawPath": path,
        "rawQueryString": query,
        "headers": joined,
        "requestContext": {
            "accountId": ACCOUNT,
            "apiId": "local",
            "http": {
                "method": method,
                "path": path,
                "protocol": "HTTP/1.1",
                "sourceIp": source_ip,
            },
            "requestId": str(uuid4()),
            "routeKey": route_key,
            "stage": "$default",
            "timeEpoch": int(time.time() * 1000),
        },
        **{name: value for name, value in optional.items() if value},
        **_body(body, joined.get("content-type", "")),
    }


def response_body(reply: Mapping[str, Any]) -> bytes:
    body: str = reply.get("body", "")
    return base64.b64decode(body) if reply.get("isBase64Encoded") else body.encode()


def _joined(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in pairs:
        joined[name] = f"{joined[name]},{value}" if name in joined else value
    return joined


def _body(body: bytes, content_type: str) -> dict[str, Any]:
    if not body:
        return {"isBase64Encoded": False}
    if content_type.startswith(("application/json", "text/")):
        with suppress(UnicodeDecodeError):
            return {"body": body.decode(), "isBase64Encoded": False}
    return {"body": base64.b64encode(body).decode(), "isBase64Encoded": True}
