"""One request to each route, on an instance with nothing cached."""

import json
import time
from typing import Any

from msgspec import Struct

from benchmarks.rig import CAST, READ_RESULTS, Rig, assets_of, request, succeeded
from benchmarks.wide.election import POLL, Size
from tally.local.payload import response_body
from tallystream.aws import files

_POLL = "/api/polls/{poll}"


class Timing(Struct, frozen=True):
    ms: float
    cpu_ms: float  # the function's, without the emulator's work or any deliberate wait


class Routes:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._functions = rig, rig.template.routes()
        self.timings: dict[str, Timing] = {}

    def unmeasured(self) -> list[str]:
        """$default is no route: it only refuses."""
        return sorted(self._functions.keys() - self.timings.keys() - {"$default"})

    def while_open(self, size: Size) -> None:
        call, organiser = self._call, self._rig.token
        call("POST /api/polls", organiser, {"id": "app", "title": "App", "access": "app"})
        call(f"GET {_POLL}/key", organiser, poll="app")
        call("GET /api/polls", organiser)
        call(f"PATCH {_POLL}", organiser, {"title": "Renamed"})
        call(f"POST {_POLL}/entries", organiser, {"title": "One more"})
        batch = [{"title": f"Late {n}", "ref": f"L-{n}", "content": "Text."} for n in range(32)]
        call(f"POST {_POLL}/imports", organiser, {"entries": batch})
        call(f"PATCH {_POLL}/entries/{{id}}", organiser, {"title": "Renamed"}, id=1)
        call(f"POST {_POLL}/codes", organiser, {"count": size.codes})
        codes = call(f"GET {_POLL}/codes", organiser, query=f"count={size.codes}")["codes"]

        voter = call(f"POST {_POLL}/voters", None, {"code": codes[0]})["token"]
        call(CAST, voter, {"choices": [1, 2, 3]})
        call(f"GET {_POLL}/ballot", voter)
        # Voided, the ballot needs no counting, so the counters stay right without a stream.
        call(f"POST {_POLL}/voids", organiser, {"codes": codes[:48]})

        for route in (f"GET {_POLL}", f"GET {_POLL}/entries", READ_RESULTS, f"GET {_POLL}/turnout"):
            call(route)
        call(f"GET {_POLL}/entries/{{id}}", id=1)
        for name in ("history", "voters", "recount", "export"):
            call(f"GET {_POLL}/{name}", organiser)

    def pages(self) -> None:
        call = self._call
        for route in ("GET /api/openapi.json", "GET /", "GET /p/{poll}/live", "GET /admin"):
            call(route)
        call("GET /assets/{path+}", path=assets_of(call("GET /p/{poll}"))[-1])
        upload = call(f"POST {_POLL}/photos", self._rig.token, {"content_type": "image/png"})
        _, folder, name = upload["photo"].lstrip("/").split("/")
        files.put(self._rig.runtime(), upload["photo"].lstrip("/"), bytes(200_000))
        call("GET /photos/{folder}/{name}", folder=folder, name=name)

    def close(self) -> None:
        self._call(f"POST {_POLL}/close", self._rig.token)

    def once_final(self) -> None:
        call, organiser = self._call, self._rig.token
        call(f"GET {_POLL}/archive", organiser)
        call(f"POST {_POLL}/clear", organiser, {"confirm": POLL})
        call(f"DELETE {_POLL}", organiser)

    def _call(self, route: str, token: str | None = None, body: object = None, **rest: Any) -> Any:
        function = self._rig.function(self._functions[route])
        event = request(route, token, body, **{"poll": POLL} | rest)
        began, cpu_began = time.perf_counter(), time.thread_time()
        reply = function.invoke(event)
        seconds, cpu_seconds = time.perf_counter() - began, time.thread_time() - cpu_began
        self.timings[route] = Timing(seconds * 1000, cpu_seconds * 1000)
        is_json = succeeded(reply)["headers"]["content-type"] == "application/json"
        return json.loads(response_body(reply)) if is_json and reply["body"] else reply["body"]
