"""Counter shards. A shard has an item for each block of 64 entries, so each stays under 1 KB.

For the nth entry of a block, `v<n>` holds its votes and `x<n>` its points beyond one a vote.
`ballots` sits on a block that a transaction touched anyway; only its sum means anything.
"""

from collections import defaultdict
from collections.abc import Iterable

from tallystream import limits
from tallystream.aws import dynamo, keys
from tallystream.aws.dynamo import TALLY, Action, Item
from tallystream.methods import picks as spelling
from tallystream.methods.picks import Picks
from tallystream.methods.tally import Tally
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime

_BLOCK_ENTRIES = 64
_ONE_CALL_KEYS = 100


def blocks_of(picks: Picks) -> set[int]:
    return {(entry - 1) // _BLOCK_ENTRIES for entry, _ in spelling.read(picks)}


def additions(
    runtime: Runtime,
    box_id: str,
    lane: int,
    change: Tally,
    entry_count: int = limits.ENTRIES_PER_POLL,
) -> list[Action]:
    blocks: dict[int, dict[str, int]] = defaultdict(dict)
    for entry, votes in change.votes.items():
        block, slot = divmod(entry - 1, _BLOCK_ENTRIES)
        for name, amount in ((f"v{slot}", votes), (f"x{slot}", change.points[entry] - votes)):
            if amount:
                blocks[block][name] = amount
    if change.ballots:
        # A hand edit can name an entry past the catalog's end, in a block that nobody reads.
        readable = blocks.keys() & _catalog_blocks(entry_count)
        blocks[min(readable, default=0)]["ballots"] = change.ballots
    pk = keys.counter_shard(box_id, lane % keys.COUNTER_SHARDS)
    return [
        dynamo.update(
            runtime,
            TALLY,
            _key(pk, block),
            UpdateExpression="ADD " + ", ".join(f"{name} :{name}" for name in amounts),
            ExpressionAttributeValues={f":{k}": dynamo.number(v) for k, v in amounts.items()},
        )
        for block, amounts in blocks.items()
    ]


def read(runtime: Runtime, poll: Poll) -> Tally:
    tally = Tally()
    for item in _items(runtime, poll):
        first_entry = int(item["sk"]["S"]) * _BLOCK_ENTRIES + 1
        for name, value in item.items():
            if name == "ballots":
                tally.ballots += int(value["N"])
            elif name[0] in "vx":
                amount = int(value["N"])
                votes = amount if name[0] == "v" else 0
                tally.add_to_entry(first_entry + int(name[1:]), votes, amount)
    return tally


def _items(runtime: Runtime, poll: Poll) -> Iterable[Item]:
    shards = keys.counter_shards(poll.box)
    blocks = _catalog_blocks(poll.entry_count)
    if len(shards) * len(blocks) <= _ONE_CALL_KEYS:
        return dynamo.get_many(runtime, TALLY, [_key(pk, n) for pk in shards for n in blocks])
    # A Query is billed by its total size, and a batch by the item.
    return (item for pk in shards for item in dynamo.query(runtime, TALLY, pk))


def _catalog_blocks(entry_count: int) -> range:
    return range(max(entry_count - 1, 0) // _BLOCK_ENTRIES + 1)


def _key(pk: str, block: int) -> Item:
    return dynamo.key(pk, f"{block:02}")
