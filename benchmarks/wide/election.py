"""A large approval vote: its catalog as a file, and its ballots straight into the table."""

import csv
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import Struct

from benchmarks.loads import Load
from benchmarks.rig import Json, Rig
from tallystream.aws import dynamo, keys
from tallystream.counting import counters
from tallystream.methods.picks import Picks
from tallystream.methods.tally import Tally
from tallystream.polls.model import Poll, lane_of

POLL = "wide"
MOST_CHOICES = 5
# Kept free, below a poll's limit, for the routes and commands that add entries.
SPARE_ENTRIES = 40


class Size(Struct, frozen=True):
    entries: int
    codes: int
    ballots: int
    # The emulator goes through a whole partition for each page of a Query, as DynamoDB does not.
    # With as many ballots a lane at both sizes, that does not pass for the product's growth.
    lanes: int


USUAL, LARGE = Size(500, 9_000, 50_000, lanes=16), Size(5_000, 90_000, 500_000, lanes=160)


def write_catalog(path: Path, size: Size) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(("ref", "title", "owner", "category", "content"))
        for n in range(size.entries - SPARE_ENTRIES):
            text = "Ławki, drzewa i oświetlenie przy szkole. " * (1 + n % 20)
            rows.writerow(
                (f"P-{n}", f"Projekt {n}", f"Zespół {n % 97}", f"Dzielnica {n % 9}", text)
            )


def cast(rig: Rig, poll: Poll, size: Size) -> None:
    """Stores the ballots, a thousand to each second of cast_at, and the counters to match."""
    load = Load(size.ballots, entries=poll.entry_count, changed_share=0, most_choices=MOST_CHOICES)
    client, runtime = rig.aws("dynamodb"), rig.runtime()
    shards: dict[int, Counter[Picks]] = defaultdict(Counter)

    def store(ballots: list[Json]) -> None:
        puts = [{"PutRequest": {"Item": ballot}} for ballot in ballots]
        if client.batch_write_item(RequestItems={"VotingTable": puts})["UnprocessedItems"]:
            raise RuntimeError("The emulator left ballots unwritten.")

    images = (record["dynamodb"]["NewImage"] for record in load.records(poll.box))
    with ThreadPoolExecutor(3) as writers:
        for ballots in dynamo.batches(images, 5_000):
            list(writers.map(store, dynamo.batches(ballots, 25)))
            for ballot in ballots:
                shard = lane_of(poll.box, ballot["sk"]["S"]) % keys.COUNTER_SHARDS
                shards[shard][ballot["picks"]["S"]] += 1
    for shard, copies in shards.items():
        dynamo.transact(runtime, counters.additions(runtime, poll.box.id, shard, Tally.of(copies)))
