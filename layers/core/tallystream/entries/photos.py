"""Photos go straight from the organiser to the bucket."""

import re

from msgspec import Struct

from tallystream import limits
from tallystream.aws import files
from tallystream.entries.forms import PHOTO_TYPES
from tallystream.errors import NotFound
from tallystream.polls import store as polls
from tallystream.runtime import Runtime

_TYPES_BY_SUFFIX = {suffix: type for type, suffix in PHOTO_TYPES.items()}
_KEY = re.compile(rf"photos/[0-9a-f]{{16}}/[0-9a-f]{{32}}\.({'|'.join(_TYPES_BY_SUFFIX)})")


class PhotoUpload(Struct):
    photo: str
    max_bytes: int
    url: str
    fields: dict[str, str]


def start_upload(runtime: Runtime, poll_id: str, content_type: str) -> PhotoUpload:
    folder = files.photos(polls.require(runtime, poll_id).uid)
    key = f"{folder}{runtime.new_id(16)}.{PHOTO_TYPES[content_type]}"
    form = files.upload_form(runtime, key, content_type, limits.PHOTO_BYTES)
    return PhotoUpload(f"/{key}", limits.PHOTO_BYTES, **form)


def upload_address(runtime: Runtime) -> str:
    """Signing a form makes no call, and shows where this stack's uploads go."""
    return str(files.upload_form(runtime, "photos/", "image/jpeg", 1)["url"])


def read(runtime: Runtime, key: str) -> tuple[bytes, str]:
    """A photo and its type. The type follows from the key, which the uploader cannot choose."""
    if (match := _KEY.fullmatch(key)) and (body := files.get(runtime, key)):
        return body, _TYPES_BY_SUFFIX[match[1]]
    raise NotFound("not_found", "There is no such photo.")
