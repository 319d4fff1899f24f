"""API Gateway's route throttles, as the template sets them."""

import threading
from collections.abc import Callable

from tally.local.template import Template


class Throttles:
    """A token bucket for each route, which all callers share."""

    def __init__(self, template: Template, now: Callable[[], float]) -> None:
        self._default = template.property("Api", "DefaultRouteSettings")
        self._routes = template.property("Api", "RouteSettings")
        self._now = now
        self._buckets: dict[str, tuple[float, float]] = {}  # tokens left, and when
        self._lock = threading.Lock()

    def rate(self, route_key: str) -> float:
        return float(self._routes.get(route_key, self._default)["ThrottlingRateLimit"])

    def admit(self, route_key: str) -> bool:
        burst = float(self._routes.get(route_key, self._default)["ThrottlingBurstLimit"])
        with self._lock:
            now = self._now()
            left, then = self._buckets.get(route_key, (burst, now))
            tokens = min(burst, left + (now - then) * self.rate(route_key))
            admitted = tokens >= 1
            self._buckets[route_key] = (tokens - admitted, now)
        return admitted
