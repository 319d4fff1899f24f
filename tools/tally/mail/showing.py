"""Messages as their readers would see them."""

from collections.abc import Iterable
from email import message_from_bytes, policy

from tally.output import print_fields, print_json, say

_HEADERS = ("From", "Reply-To", "To", "Subject")


def print_messages(messages: Iterable[bytes], as_json: bool) -> None:
    shown = [*map(decoded, messages)]
    if as_json:
        return print_json(shown)
    for fields in shown:
        print_fields({name: fields.get(name.lower()) for name in _HEADERS})
        for line in ("", *fields["text"].splitlines(), ""):
            say(line)
    return None


def decoded(raw: bytes) -> dict[str, str]:
    message = message_from_bytes(raw, policy=policy.default)
    headers = {name.lower(): str(message[name]) for name in _HEADERS if name in message}
    body = message.get_body(("plain",))
    return headers | {"text": body.get_content().replace("\r\n", "\n") if body else ""}
