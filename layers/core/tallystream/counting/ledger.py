"""Ledger pages: the idempotency keys of counted records, packed many to an item."""

from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from tallystream.aws import dynamo, keys
from tallystream.aws.dynamo import TALLY, VOTING, Action, Item
from tallystream.counting import counters
from tallystream.counting.records import KEY_BYTES, BoxName, PageName, Pages
from tallystream.methods.sums import Count
from tallystream.runtime import Runtime

DAY_SECONDS = 24 * 60 * 60
PAGE_LIFETIME_SECONDS = 35 * DAY_SECONDS
# An older record's page may have expired, and it would then be counted again.
OLDEST_RECORD_SECONDS = 28 * DAY_SECONDS
# An item holds 400 KB. A lane takes about 1,000 writes a second, so voting cannot get near this.
PAGE_KEYS = 33_000
COMMIT_ITEMS = dynamo.TRANSACTION_ITEMS  # pages and counter blocks together


class Page(Struct, frozen=True):
    packed: bytes = b""
    stamp: Item | None = None  # new at every write

    def keys(self) -> set[bytes]:
        return {self.packed[i : i + KEY_BYTES] for i in range(0, len(self.packed), KEY_BYTES)}


class Reading(Struct, frozen=True):
    pages: dict[PageName, Page]
    entry_count: int  # the poll's, which only grows


def read(runtime: Runtime, box: BoxName, names: Collection[PageName]) -> Reading | None:
    """The pages, or None if the box was deleted or cleared. One call for up to 99 pages."""
    names_by_key = {_key(box, name): name for name in names}
    found = dynamo.get_across(
        runtime,
        {
            TALLY: {"Keys": [dynamo.key(*key) for key in names_by_key]},
            VOTING: {
                "Keys": [keys.poll(box.poll_id)],
                "ProjectionExpression": "pk, box, entry_count",
            },
        },
    )
    if any(poll.get("box") != {"S": box.id} for poll in found[VOTING]):
        return None
    pages = dict.fromkeys(names, Page())
    for item in found[TALLY]:
        name = names_by_key[item["pk"]["S"], item["sk"]["S"]]
        pages[name] = Page(item["counted"]["B"], item["stamp"])
    return Reading(pages, sum(int(poll["entry_count"]["N"]) for poll in found[VOTING]))


def commit(runtime: Runtime, box: BoxName, fresh: Pages, stored: Reading) -> None:
    """Adds the changes' keys to their pages and their sums to the counters, or does neither."""
    changes = [change for page in fresh.values() for change in page.values()]
    copies = Counter([change.new for change in changes])
    copies.subtract(Counter([change.old for change in changes]))
    lowest_lane = min(lane for lane, _ in fresh)
    pages = [extension(runtime, box, name, stored.pages[name], fresh[name]) for name in fresh]
    sums = counters.additions(runtime, box.id, lowest_lane, Count.of(copies), stored.entry_count)
    dynamo.transact(runtime, pages + sums)


def extension(
    runtime: Runtime, box: BoxName, name: PageName, page: Page, new_keys: Iterable[bytes]
) -> Action:
    item = dynamo.key(*_key(box, name)) | {
        "counted": {"B": page.packed + b"".join(new_keys)},
        "stamp": {"S": runtime.new_id()},
        "expires_at": dynamo.number(runtime.clock.seconds() + PAGE_LIFETIME_SECONDS),
    }
    # This condition alone makes counting exact: of two who read the same page, one commits.
    return dynamo.put(runtime, TALLY, item, **dynamo.as_read("stamp", page.stamp))


def _key(box: BoxName, name: PageName) -> tuple[str, str]:
    lane, second = name
    return keys.ledger(box.id, lane), str(second)
