"""The one version rule for polls, entries and ballots."""

from typing import Literal

from tallystream.errors import Refusal, StaleVersion, VersionRequired

# The versions that the sender has seen, "*" for whatever is there, or None if they did not say.
Expected = frozenset[int] | Literal["*"] | None


def refusal(expected: Expected, current: int | None, what: str) -> Refusal:
    if current is None:
        return StaleVersion("stale_version", f"There is no {what} yet. Send it without If-Match.")
    if expected is None:
        advice = f'This {what} is at version {current}. To change it, send If-Match: "{current}".'
        return VersionRequired("version_required", advice, version=current)
    stale = f"If-Match is stale: this {what} is at version {current}."
    return StaleVersion("stale_version", stale, version=current)


def check(expected: Expected, current: int, what: str) -> None:
    if expected != "*" and (expected is None or current not in expected):
        raise refusal(expected, current, what)
