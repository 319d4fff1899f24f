"""What request bodies and query strings have in common."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct
from msgspec.structs import asdict, fields

from tallystream import limits
from tallystream.errors import Invalid

NOT_BLANK = r"\S"
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$(?!\n)"

Id = Annotated[str, Meta(pattern=ID_PATTERN)]
EntryId = Annotated[int, Meta(ge=1, le=limits.ENTRIES_PER_POLL)]
Title = Annotated[str, Meta(min_length=1, max_length=limits.TITLE_CHARACTERS, pattern=NOT_BLANK)]
Label = Annotated[str, Meta(max_length=limits.LABEL_CHARACTERS)]
Group = Annotated[str, Meta(max_length=limits.GROUP_CHARACTERS, pattern=NOT_BLANK)]
Cursor = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,100}$(?!\n)")]
NumberCursor = Annotated[str, Meta(pattern=r"^[0-9]{1,10}$(?!\n)")]


class Form(Struct, forbid_unknown_fields=True, frozen=True):
    """A misspelt field is refused, so that it cannot pass as a default."""


class Query(Form, frozen=True):
    """An unknown parameter is refused too, so that it cannot be used to get past a cache."""


class Paging(Query, frozen=True):
    cursor: Cursor | None = None


class NumberPaging(Query, frozen=True):
    cursor: NumberCursor | None = None


def patch_of(whole: type[Struct]) -> Any:
    """A form with the same fields, any of which may be left out."""
    optional = [(field.name, field.type | UnsetType, UNSET) for field in fields(whole)]
    return defstruct(f"{whole.__name__}Patch", optional, bases=(Form,), frozen=True)


def fields_sent(patch: Form) -> dict[str, Any]:
    sent = {name: value for name, value in asdict(patch).items() if value is not UNSET}
    if not sent:
        names = ", ".join(patch.__struct_fields__)
        raise Invalid("field_required", f"Send at least one of: {names}.")
    return sent


def copied(source: Struct, shape: type[Struct]) -> dict[str, Any]:
    """The source's values for the fields that the shape has, and no others."""
    return {name: getattr(source, name) for name in shape.__struct_fields__}
