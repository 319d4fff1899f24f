"""Opens a poll that an earlier format stored. It is written back in today's at its next change."""

from typing import Any

from tallystream.methods.question import SHORT_FORM_ID


def from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["type"] == "tombstone":
        return stored
    planned_closes_at = stored.pop("planned_closes_at")
    stored["planned"] = {
        "results": stored["results"],
        "opens_at": stored["opens_at"],
        "closes_at": planned_closes_at if stored["closed_by_hand"] else stored["closes_at"],
    }
    stored["announced"] = "final" if stored["announced"] else "scheduled"
    stored["questions"] = [{"id": SHORT_FORM_ID, "rule": stored.pop("rule")}]
    stored["key_check"] = None
    return stored
