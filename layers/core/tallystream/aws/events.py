"""Events on the account's default EventBridge bus."""

from collections.abc import Mapping

from tallystream.aws import clients
from tallystream.encoding import to_json
from tallystream.errors import Unavailable
from tallystream.runtime import Runtime


def publish(runtime: Runtime, detail_type: str, detail: Mapping[str, object]) -> bool:
    """True if it took one attempt, so that no earlier one can still land."""
    text = to_json({"stack": runtime.setting("STACK_NAME"), **detail})
    reply = clients.events(runtime).put_events(
        Entries=[{"Source": "tallystream", "DetailType": detail_type, "Detail": text}]
    )
    if reply.get("FailedEntryCount"):
        raise Unavailable("EventBridge did not take the event.")
    return not reply["ResponseMetadata"]["RetryAttempts"]
