"""The template's CloudFront distribution, as the rules that its cache goes by."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from tally.local.messages import Reply, Request
from tally.local.template import Template

_ADDRESS = "cloudfront-viewer-address"
_EDGE_ADDRESS = "192.0.2.1"  # what the origin sees as its caller
_NOT_SHARED = {"private", "no-store", "no-cache"}
# CloudFront keeps these errors unless told not to, and these others only when asked to.
_ERRORS_KEPT = {404, 414, 500, 501, 502, 503, 504}
_ERRORS_KEPT_IF_ASKED = {400, 403, 405, 412, 415}
_ERROR_SECONDS = 10
_FORWARDS_NOTHING = {
    "HeadersConfig": {"HeaderBehavior": "none"},
    "QueryStringsConfig": {"QueryStringBehavior": "none"},
    "CookiesConfig": {"CookieBehavior": "none"},
}


@dataclass(frozen=True, eq=False)
class Behaviour:
    pattern: str
    origin: str
    methods: list[str]
    compresses: bool
    min_seconds: int
    default_seconds: int
    max_seconds: int
    error_seconds: dict[int, int]
    key_headers: list[str]
    key_has_query: bool
    forwarded_headers: set[str]
    forwards_query: bool
    origin_headers: dict[str, str]
    reply_headers: dict[str, str]

    def cache_key(self, request: Request) -> tuple[object, ...]:
        query = request.query if self.key_has_query else ""
        # A HEAD is kept apart, because the origin's answer to it has no body.
        return request.method, request.path, query, *map(request.header, self.key_headers)

    def forwarded(self, request: Request) -> Request:
        """The request as the origin gets it."""
        headers = dict(request.headers) | {_ADDRESS: f"{request.address}:443"}
        kept = {name: value for name, value in headers.items() if name in self.forwarded_headers}
        return request._replace(
            query=request.query if self.forwards_query else "",
            headers=tuple((kept | self.origin_headers).items()),
            address=_EDGE_ADDRESS,
        )

    def lifetime(self, reply: Reply) -> float:
        """For how many seconds others may be given this answer."""
        said = directives(reply)
        asked = said.get("s-maxage", said.get("max-age"))
        if reply.status in _ERRORS_KEPT or (asked and reply.status in _ERRORS_KEPT_IF_ASKED):
            return max(self.error_seconds.get(reply.status, _ERROR_SECONDS), int(asked or 0))
        if reply.status >= 400:
            return 0
        if said.keys() & _NOT_SHARED:
            return self.min_seconds
        wanted = int(asked) if asked else self.default_seconds
        return min(max(wanted, self.min_seconds), self.max_seconds)

    def collapses(self, reply: Reply) -> bool:
        """Whether those who asked while this answer was on its way are given it too."""
        said = directives(reply)
        refused = said.keys() & _NOT_SHARED or "0" in (said.get("max-age"), said.get("s-maxage"))
        return "cookie" not in self.forwarded_headers and not (refused and self.min_seconds == 0)


def directives(reply: Reply) -> dict[str, str]:
    parts = (
        part.strip().partition("=") for part in reply.headers.get("cache-control", "").split(",")
    )
    return {name: value for name, _, value in parts}


class Distribution:
    def __init__(self, template: Template) -> None:
        config = template.property("Distribution", "DistributionConfig")
        listed = [*config["CacheBehaviors"], config["DefaultCacheBehavior"]]
        self.behaviours = [_behaviour(template, config, each) for each in listed]

    def behaviour(self, path: str) -> Behaviour:
        return next(each for each in self.behaviours if fnmatchcase(path, each.pattern))


def _behaviour(template: Template, config: dict[str, Any], spec: dict[str, Any]) -> Behaviour:
    def policy(kind: str) -> Any:
        name = spec.get(f"{kind}PolicyId")
        return name and template.property(name, f"{kind}PolicyConfig")

    cache, forwarding = policy("Cache"), policy("OriginRequest") or _FORWARDS_NOTHING
    key = cache["ParametersInCacheKeyAndForwardedToOrigin"]
    key_headers = _headers(key) + ["accept-encoding"] * key["EnableAcceptEncodingGzip"]
    (origin,) = (each for each in config["Origins"] if each["Id"] == spec["TargetOriginId"])
    return Behaviour(
        pattern=spec.get("PathPattern", "*"),
        origin=origin["Id"],
        methods=spec.get("AllowedMethods", ["GET", "HEAD"]),
        compresses=spec.get("Compress", False),
        min_seconds=cache["MinTTL"],
        default_seconds=cache["DefaultTTL"],
        max_seconds=cache["MaxTTL"],
        error_seconds={
            error["ErrorCode"]: error["ErrorCachingMinTTL"]
            for error in config["CustomErrorResponses"]
        },
        key_headers=key_headers,
        key_has_query=_takes(key, "QueryString"),
        forwarded_headers={*key_headers, *_headers(forwarding)},
        forwards_query=_takes(key, "QueryString") or _takes(forwarding, "QueryString"),
        origin_headers={
            header["HeaderName"].lower(): header["HeaderValue"]
            for header in origin.get("OriginCustomHeaders", [])
        },
        reply_headers=_reply_headers(policy("ResponseHeaders")),
    )


def _takes(policy: dict[str, Any], part: str) -> bool:
    """Only all or none is modelled, and anything else is a KeyError."""
    return {"all": True, "none": False}[policy[f"{part}sConfig"][f"{part}Behavior"]]


def _headers(policy: dict[str, Any]) -> list[str]:
    config = policy["HeadersConfig"]
    listed = {"whitelist": config.get("Headers", []), "none": []}[config["HeaderBehavior"]]
    return [name.lower() for name in listed] + ["cookie"] * _takes(policy, "Cookie")


def _reply_headers(policy: dict[str, Any]) -> dict[str, str]:
    security = policy["SecurityHeadersConfig"]
    seconds = security["StrictTransportSecurity"]["AccessControlMaxAgeSec"]
    headers = {"strict-transport-security": f"max-age={seconds}"}
    if "ContentTypeOptions" in security:
        headers["x-content-type-options"] = "nosniff"
    if content := security.get("ContentSecurityPolicy"):
        headers["content-security-policy"] = content["ContentSecurityPolicy"]
    custom = policy.get("CustomHeadersConfig", {}).get("Items", [])
    return headers | {item["Header"].lower(): item["Value"] for item in custom}
