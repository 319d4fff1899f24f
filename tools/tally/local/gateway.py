"""Stands in for API Gateway: matches the template's routes and invokes their functions."""

import asyncio
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http import HTTPMethod, HTTPStatus
from uuid import uuid4

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tally.local.emulator import StartupError
from tally.local.functions import LAMBDA_PAYLOAD_BYTES, Function
from tally.local.payload import http_event, response_body
from tallystream.edges.http import problem

_CONCURRENCY = 64
_SHUTDOWN_SECONDS = 3

# Tells `tally` where the emulator is, as a deployed stack's outputs tell it where AWS is.
DESCRIPTION_PATH = "/_local/stack"


def application(routes: Mapping[str, Function], description: Mapping[str, object]) -> Starlette:
    threads = ThreadPoolExecutor(_CONCURRENCY)

    def route_to(route_key: str, function: Function) -> Route:
        async def forward(request: Request) -> Response:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > LAMBDA_PAYLOAD_BYTES:
                    return _too_large()
            event = http_event(
                route_key,
                request.method,
                request.scope["path"],
                path_parameters=None if route_key == "$default" else request.path_params,
                query=request.scope["query_string"].decode("latin-1"),
                headers=request.headers.items(),
                body=bytes(body),
                source_ip=request.scope["client"][0],
            )
            reply = await asyncio.get_running_loop().run_in_executor(
                threads, function.invoke, event
            )
            return Response(response_body(reply), reply["statusCode"], reply["headers"])

        if route_key == "$default":
            return Route("/{rest:path}", forward, methods=[*HTTPMethod, "QUERY"])
        method, path = route_key.split()
        route = Route(path.replace("+}", ":path}"), forward)
        route.methods = {method}  # Starlette would add HEAD to GET, and API Gateway does not.
        return route

    default_last = sorted(routes, key=lambda route_key: route_key == "$default")
    return Starlette(
        routes=[
            Route(DESCRIPTION_PATH, lambda _: JSONResponse(description)),
            *(route_to(route_key, routes[route_key]) for route_key in default_last),
        ]
    )


def _too_large() -> Response:
    detail = f"The body is larger than {LAMBDA_PAYLOAD_BYTES} bytes."
    refusal = problem(str(uuid4()), HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
    return Response(refusal.body, refusal.status, refusal.headers)


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        reason = f"Cannot listen on 127.0.0.1:{port} ({error.strerror}). Pass another --port."
        raise StartupError(reason) from None
    # Inherited by each connection. Without it, every answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(app: Starlette, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        proxy_headers=False,  # or a caller could choose its address with X-Forwarded-For
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def url_of(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def served(routes: Mapping[str, Function]) -> Iterator[str]:
    """The address of these routes alone, on a free port."""
    with listen(0) as listener, serving(application(routes, {}), listener):
        yield url_of(listener)
