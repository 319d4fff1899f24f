"""A message as its reader would see it."""

from email.message import EmailMessage

from tally.output import print_fields, say

_HEADERS = ("From", "Reply-To", "To", "Subject")


def fields_of(message: EmailMessage) -> dict[str, str]:
    headers = {name.lower(): str(message[name]) for name in _HEADERS if name in message}
    return headers | {"text": _text(message)}


def print_message(message: EmailMessage) -> None:
    print_fields({name: message[name] for name in _HEADERS})
    for line in ("", *_text(message).splitlines(), ""):
        say(line)


def _text(message: EmailMessage) -> str:
    body = message.get_body(("plain",))
    return str(body.get_content()).replace("\r\n", "\n") if body else ""
