"""The stream's way to the aggregator: shards read in order, and a second reader that is not."""

from collections import Counter
from functools import cache
from itertools import count
from typing import Any
from zlib import crc32

from tally.local.mapping import EventSourceMapping, Record
from tallystream.runtime import Clock
from tests.simulator.cloud import TEMPLATE, Cloud
from tests.simulator.faults import Fault
from tests.simulator.functions import Functions

_WINDOW_SECONDS = 2
# A second reader would make up for a record that the first one lost, so many seeds have none.
_SECOND_READERS = (0, 0, 1, 2, 3)


@cache
def _trigger() -> tuple[str, dict[str, Any]]:
    (trigger,) = TEMPLATE.events("DynamoDB")
    return trigger


class Stream(Clock):
    """Also the event source mapping's clock and its S3 client."""

    def __init__(self, cloud: Cloud, functions: Functions) -> None:
        self._cloud = cloud
        self._functions = functions
        self._function, settings = _trigger()
        retries = cloud.random.choice([0, 1, 3, settings["MaximumRetryAttempts"]])
        settings = settings | {"MaximumRetryAttempts": retries}
        self._mapping = EventSourceMapping(settings, self._invoke, lambda _: self, self)
        self._shards: list[list[Record]] = [[] for _ in range(cloud.random.randint(1, 3))]
        self._read = 0
        self._numbers = count()
        self._batches_seen: set[tuple[str, ...]] = set()
        self._ids_seen: set[str] = set()
        self._busy_lanes: Counter[str] = Counter()
        self.records: list[Record] = []
        self.deliveries = 0
        self.failed_batches: list[dict[str, Any]] = []  # as they were put in the bucket

    def start(self) -> None:
        for shard in self._shards:
            self._cloud.time.spawn(self._read_shard, shard)
        for _ in range(self._cloud.random.choice(_SECOND_READERS)):
            self._cloud.time.spawn(self._read_again)

    def drain(self) -> None:
        self._catch_up()
        for shard in self._shards:
            self._mapping.deliver(shard)
            shard.clear()

    def seconds(self) -> float:
        return self._cloud.time.now()

    def sleep(self, seconds: float) -> None:
        self._cloud.time.sleep(seconds)

    def put_object(self, **request: Any) -> None:
        self._cloud.weather.fired[Fault.EXHAUSTED_BATCH] += 1
        # The mapping's own key is random. This one also needs escaping in a notification.
        request["Key"] = f"aws/lambda/simulated/shard 1/{next(self._numbers)}:00+00"
        self.failed_batches.append(request)
        self._cloud.buckets.put_object(**request)

    def _catch_up(self) -> None:
        fresh = self._cloud.dynamodb.stream[self._read :]
        self._read += len(fresh)
        for record in filter(self._mapping.wants, fresh):
            self.records.append(record)
            # By item, not by lane: a hot lane is split between shards.
            place = crc32(record["dynamodb"]["Keys"]["sk"]["S"].encode())
            self._shards[place % len(self._shards)].append(record)

    def _read_shard(self, shard: list[Record]) -> None:
        cloud = self._cloud
        while cloud.weather.stormy:
            cloud.pause(_WINDOW_SECONDS)
            self._catch_up()
            if shard:
                size = cloud.random.choice([len(shard), cloud.random.randint(1, len(shard))])
                start = len(shard) - size if cloud.weather.threatens(Fault.REORDERED_BATCH) else 0
                cloud.weather.fired[Fault.REORDERED_BATCH] += start > 0
                batch = shard[start : start + size]
                del shard[start : start + size]
                self._deliver(batch)

    def _read_again(self) -> None:
        cloud = self._cloud
        while cloud.weather.stormy:
            cloud.pause(4 * _WINDOW_SECONDS)
            self._catch_up()
            if self.records:
                end = cloud.random.choice([None, cloud.random.randint(1, len(self.records))])
                batch = self.records[:end][-cloud.random.randint(1, len(self.records)) :]
                if cloud.weather.strikes(Fault.REORDERED_BATCH):
                    batch = cloud.random.choices(batch, k=len(batch))
                self._deliver(batch)

    def _deliver(self, batch: list[Record]) -> None:
        if self._cloud.weather.strikes(Fault.MALFORMED_RECORD):
            place = self._cloud.random.randrange(len(batch))
            batch.insert(place, self._malformed(batch[place]))
        self._mapping.deliver(batch)

    def _malformed(self, neighbour: Record) -> Record:
        body = neighbour["dynamodb"]
        flaws: list[Record] = [
            {"eventName": "UPSERT"},
            {"eventName": "INSERT", "dynamodb": body | {"OldImage": {}}},
            {"dynamodb": body | {"Keys": {"pk": {"S": "BALLOT#of no poll"}}}},
        ]
        id = f"malformed-{next(self._numbers)}"
        return neighbour | {"eventID": id} | self._cloud.random.choice(flaws)

    def _invoke(self, event: dict[str, list[Record]]) -> Any:
        batch = event["Records"]
        self.deliveries += len(batch)
        self._cloud.note("a batch of", len(batch), "from", batch[0]["dynamodb"]["SequenceNumber"])
        self._classify(tuple(record["eventID"] for record in batch))
        lanes = {record["dynamodb"]["Keys"]["pk"]["S"] for record in batch}
        self._cloud.weather.fired[Fault.TWO_CONSUMERS] += any(self._busy_lanes[n] for n in lanes)
        self._busy_lanes.update(lanes)
        try:
            return self._functions.invoke(self._function, event)
        finally:
            self._busy_lanes.subtract(lanes)

    def _classify(self, ids: tuple[str, ...]) -> None:
        fired = self._cloud.weather.fired
        if ids in self._batches_seen:
            fired[Fault.REPEATED_BATCH] += 1
        elif self._ids_seen.issuperset(ids):
            fired[Fault.RECUT_BATCH] += 1
        elif not self._ids_seen.isdisjoint(ids):
            fired[Fault.OVERLAPPING_BATCH] += 1
        self._batches_seen.add(ids)
        self._ids_seen.update(ids)
