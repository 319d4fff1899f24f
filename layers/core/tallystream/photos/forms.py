"""What is sent to start an upload."""

from typing import Annotated

from msgspec import Meta

from tallystream.errors import Invalid
from tallystream.forms import Form

SUFFIXES = {"image/jpeg": "jpg", "image/png": "png", "image/webp": "webp", "image/gif": "gif"}


class PhotoRequest(Form, frozen=True):
    content_type: Annotated[str, Meta(extra_json_schema={"enum": list(SUFFIXES)})]

    def __post_init__(self) -> None:
        if self.content_type not in SUFFIXES:
            message = f"content_type must be one of: {', '.join(SUFFIXES)}."
            raise Invalid("field_invalid", message, field="content_type")
