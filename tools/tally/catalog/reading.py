"""A catalog file as checked entries. Nothing here talks to the stack."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tally.catalog import photos, repeats
from tally.output import counted, some
from tally.tables import reading as tables
from tally.tables.layout import Layout
from tally.tables.reading import BadRow, Record
from tallystream import limits
from tallystream.entries.forms import NewEntry
from tallystream.errors import Invalid

FIELDS = {
    "title": ("name",),
    "owner": (),
    "content": ("description",),
    "photo": (),
    "category": (),
    "ref": (),
}

_TOO_LONG = re.compile(r"Expected `str` of length <= (\d+) - at `\$\.(\w+)`")


@dataclass(frozen=True)
class Hints(tables.Hints):
    photos: Path | None = None
    keep_repeats: bool = False


@dataclass(frozen=True)
class Listing:
    place: str
    entry: NewEntry
    photo_file: Path | None  # to upload; the entry's photo is then its name


@dataclass
class Catalog:
    fields: list[str]  # those that the file has a column for
    listings: list[Listing]
    problems: list[str]
    notes: list[str]


def read(path: Path, hints: Hints) -> Catalog:
    table = tables.read(path, Layout("entries", FIELDS, ["title"], limits.ENTRIES_PER_POLL), hints)
    catalog = Catalog(table.fields, [], [], table.notes)
    place_of_ref: dict[str, str] = {}
    for row, *others in (
        [[r] for r in table.records] if hints.keep_repeats else repeats.grouped(table)
    ):
        try:
            listing = _listing(row, hints.photos or path.parent)
            if (ref := listing.entry.ref) and place_of_ref.setdefault(ref, row.place) != row.place:
                raise BadRow(f"ref {ref!r} is also on {place_of_ref[ref]}.")
            catalog.listings.append(listing)
            if others:
                catalog.notes.append(
                    f"{some([r.place for r in (row, *others)])} are one project, "
                    f"{listing.entry.title!r}. To import each row, pass --keep-repeats."
                )
        except (BadRow, Invalid) as problem:
            catalog.problems.append(f"{row.place}: {problem}")
    catalog.notes += _lookalikes(catalog.listings) + _unseen_photos(catalog.listings)
    return catalog


def _listing(row: Record, photo_folder: Path) -> Listing:
    values = {name: row.get(name) for name in FIELDS}
    if not values["title"]:
        raise BadRow("has no title.")
    photo_file = photos.named_by(cell, photo_folder) if (cell := values.get("photo")) else None
    if photo_file:
        values["photo"] = f"./{photo_file.name}"
    try:
        return Listing(row.place, msgspec.convert(values, NewEntry), photo_file)
    except msgspec.ValidationError as error:
        if too_long := _TOO_LONG.fullmatch(str(error)):
            most, name = too_long.groups()
            length = counted(len(values[name] or ""), "character")
            raise BadRow(f"{name} has {length}, and the limit is {int(most):,}.") from None
        raise BadRow(f"{error}.") from None


def _lookalikes(listings: list[Listing]) -> list[str]:
    first: dict[tuple[object, ...], str] = {}
    alike = [
        f"{listing.place} (as {place})"
        for listing in listings
        if (place := first.setdefault(repeats.look(listing.entry), listing.place)) != listing.place
    ]
    if not alike:
        return []
    return [f"The same title and owner again, as an entry of its own, on {some(alike)}."]


def _unseen_photos(listings: list[Listing]) -> list[str]:
    places = [i.place for i in listings if not i.photo_file and photos.unseen(i.entry.photo)]
    if not places:
        return []
    return [
        f"The photo is a web address, or a file that is not there, on {some(places)}. "
        "It is kept as written, but pages show only uploaded photos: "
        "name image files in the catalog's folder, or in --photos DIR."
    ]
