"""The files in static/, as answers. Assets live under a digest of them all, so none goes stale."""

import gzip
import hashlib
from functools import cache
from pathlib import Path, PurePosixPath

import joining
from tallystream.errors import NotFound
from tallystream.http.requests import Request
from tallystream.http.responses import HttpResponse, respond

_ROOT = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self'",
    "connect-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
    "frame-ancestors": "'none'",
    # With no trusted type to be had, the browser refuses to parse any string as HTML.
    "require-trusted-types-for": "'script'",
    "trusted-types": "'none'",
}
_PAGE_CACHE = "public, max-age=0, s-maxage=10"
_ASSET_CACHE = "public, max-age=31536000, immutable"


class StaticSite:
    def __init__(self) -> None:
        sources = {
            path.relative_to(_ROOT).as_posix(): path.read_text("utf-8")
            for path in sorted(_ROOT.rglob("*"))
            if path.suffix in _TYPES
        }
        self._files = dict(sources)
        for main in (name for name in sources if name.endswith("/main.js")):
            modules = joining.in_order(sources, main)
            self._files[main] = joining.script(sources, modules)
            self._files[main.removesuffix(".js") + ".css"] = joining.stylesheet(sources, modules)
        self._digest = hashlib.sha256(repr(self._files).encode()).hexdigest()[:12]

    def page(
        self, request: Request, name: str, allowing: dict[str, str] | None = None
    ) -> HttpResponse:
        """The page that runs this folder's main.js. `allowing` replaces parts of its policy."""
        html = self._files["page.html"].replace("{page}", name)
        policy = _POLICY | (allowing or {})
        headers = {
            "cache-control": _PAGE_CACHE,
            "content-security-policy": "; ".join(map(" ".join, policy.items())),
            "referrer-policy": "no-referrer",
        }
        html = html.replace('"/assets/', f'"/assets/{self._digest}/')
        return _answer(request, html, ".html", headers)

    def asset(self, request: Request) -> HttpResponse:
        digest, _, name = request.event.raw_path.removeprefix("/assets/").partition("/")
        suffix = PurePosixPath(name).suffix
        if name not in self._files or suffix == ".html":
            raise NotFound("not_found", "There is no such asset.")
        # During a deploy a page may name another digest. It gets a file, but no cache keeps it.
        headers = {"cache-control": _ASSET_CACHE if digest == self._digest else "no-store"}
        return _answer(request, self._files[name], suffix, headers)


def _answer(request: Request, text: str, suffix: str, headers: dict[str, str]) -> HttpResponse:
    headers |= {"content-type": f"{_TYPES[suffix]}; charset=utf-8", "vary": "accept-encoding"}
    if request.accepts_gzip:
        return respond(_compressed(text), headers=headers | {"content-encoding": "gzip"})
    return respond(text, headers=headers)


@cache
def _compressed(text: str) -> bytes:
    return gzip.compress(text.encode(), mtime=0)
