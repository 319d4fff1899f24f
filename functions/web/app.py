"""The pages, their assets and photos, and the answer to any path that no route claims."""

import re
from http import HTTPStatus

from static_site import StaticSite
from tallystream.entries import photos
from tallystream.http.api import Api, no_such_route
from tallystream.http.requests import Request
from tallystream.http.responses import HttpResponse, respond
from tallystream.http.routes import Caller, Routes
from tallystream.runtime import Runtime

_PAGE = re.compile(r"/(admin|p/[A-Za-z0-9_-]+(/live)?)")

routes, site = Routes(), StaticSite()


@routes.add("GET /", Caller.ANYONE)
def home(request: Request) -> HttpResponse:
    return site.page(request, "home")


@routes.add("GET /p/{poll}", Caller.ANYONE)
def vote(request: Request) -> HttpResponse:
    return site.page(request, "vote")


@routes.add("GET /p/{poll}/live", Caller.ANYONE)
def projector(request: Request) -> HttpResponse:
    return site.page(request, "live", allowing={"frame-ancestors": "*"})


@routes.add("GET /admin", Caller.ANYONE)
def admin(request: Request) -> HttpResponse:
    bucket = photos.upload_address(request.runtime)
    return site.page(request, "admin", allowing={"connect-src": f"'self' {bucket}"})


@routes.add("GET /assets/{path+}", Caller.ANYONE)
def asset(request: Request) -> HttpResponse:
    return site.asset(request)


@routes.add("GET /photos/{folder}/{name}", Caller.ANYONE)
def photo(request: Request) -> HttpResponse:
    body, type = photos.read(
        request.runtime, f"photos/{request.path['folder']}/{request.path['name']}"
    )
    headers = {
        "content-type": type,
        "cache-control": "public, max-age=3600",
        "content-security-policy": "default-src 'none'; sandbox",
    }
    return respond(body, headers=headers)


@routes.add("$default", Caller.ANYONE)
def unknown(request: Request) -> HttpResponse:
    if request.event.http_method == "OPTIONS":
        # This route catches CORS preflights too. API Gateway adds the headers to a 2xx.
        return respond(status=HTTPStatus.NO_CONTENT)
    path = request.event.raw_path
    if path.endswith("/") and _PAGE.fullmatch(path[:-1]):
        return respond("", HTTPStatus.PERMANENT_REDIRECT, {"location": path[:-1]})
    if request.event.http_method == "HEAD" and (path == "/" or _PAGE.fullmatch(path)):
        # A GET route does not take HEAD, which is how link checkers and monitors ask.
        return respond(headers={"content-type": "text/html", "cache-control": "no-store"})
    from_browser = request.headers.get("accept", "").startswith("text/html")
    if from_browser and not path.startswith("/api/"):
        page = home(request)
        page.status_code, page.headers["cache-control"] = HTTPStatus.NOT_FOUND, "no-store"
        return page
    raise no_such_route(request)


def build(runtime: Runtime) -> Api:
    return Api(runtime, routes)


handler = build(Runtime())
