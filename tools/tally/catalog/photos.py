"""Photo files: finding, checking and uploading them."""

import re
from pathlib import Path

from tally.client import Client
from tallystream import limits
from tallystream.errors import Invalid

_UPLOADED = re.compile(r"/photos/[0-9a-f]+/[0-9a-f]+\.\w+")
_ADDRESS = re.compile(r"https?:", re.IGNORECASE)
_SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
}


def unseen(photo: str | None) -> bool:
    """Whether this is a photo that the pages will not show."""
    return bool(photo and not _UPLOADED.fullmatch(photo))


def named_by(cell: str, folder: Path) -> Path | None:
    """The photo that a catalog's cell names, if there is such a file."""
    if _ADDRESS.match(cell):
        return None
    try:
        path = (folder / cell.replace("\\", "/")).resolve()
        if not path.is_file():
            return None
    except OSError:
        return None
    # Entrants often fill in the catalog, and must not get the organiser's other pictures published.
    if not path.is_relative_to(folder.resolve()):
        raise Invalid(
            "field_invalid", f"photo {cell!r} is outside {folder.resolve()}. Pass --photos DIR."
        )
    content_type(path)
    return path


def content_type(path: Path) -> str:
    """Refuses a file that the stack would not take."""
    if path.stat().st_size > limits.PHOTO_BYTES:
        raise Invalid(
            "field_invalid", f"photo {path.name!r} is larger than {limits.PHOTO_BYTES >> 20} MiB."
        )
    with path.open("rb") as file:
        start = file.read(12)
    for name, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    raise Invalid("field_invalid", f"photo {path.name!r} is not a JPEG, PNG, GIF or WebP image.")


def upload(api: Client, poll: str, path: Path) -> str:
    """Gives the photo's address on the site."""
    wanted, image = {"content_type": content_type(path)}, path.read_bytes()
    form = api.json("POST", f"/api/polls/{poll}/photos", json=wanted, repeatable=True)
    files = {"file": ("photo", image, wanted["content_type"])}
    api.storage.request("POST", form["url"], data=form["fields"], files=files, repeatable=True)
    return str(form["photo"])
