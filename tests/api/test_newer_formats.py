"""What a later release stored is refused, and never rewritten without its new fields."""

import json

import pytest

from tests.support import bulk
from tests.support.site import ok, refused


def with_field(item, change):
    document = json.loads(item["document"]["S"])
    change(document)
    return {"document": {"S": json.dumps(document)}}


@pytest.mark.parametrize(
    "newer",
    [
        lambda item: {"format": {"N": "99"}},
        lambda item: with_field(item, lambda poll: poll.update(later=1)),
        lambda item: with_field(item, lambda poll: poll["questions"][0]["rule"].update(later=1)),
    ],
)
def test_a_newer_poll_is_left_as_it_is_and_hides_no_other(small, newer):
    poll = small.site.poll()
    (item,) = small.items(prefix="POLL#")
    other = small.site.poll()
    bulk.edit(small, item, **newer(item))
    before = small.items()
    refused(poll.patch("", {"title": "New"}), 409, "newer_format")
    assert [each["id"] for each in ok(small.site.organiser.get("/api/polls"))["polls"]] == [
        other.id
    ]
    assert small.items() == before


def test_a_newer_entry_is_left_as_it_is(small):
    poll = small.site.poll(1)
    (item,) = small.items(prefix="ENTRY#")
    bulk.edit(small, item, **with_field(item, lambda entry: entry.update(later=1)))
    refused(poll.patch("/entries/1", {"title": "New"}), 409, "newer_format")
