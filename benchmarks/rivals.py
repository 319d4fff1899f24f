"""Other ways to count a stream. They share the aggregator's parsing, counters, client and retries.

None pays for what the aggregator also does: checking that the poll still exists, setting poison
aside, and writing a log line and metrics.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from aws_lambda_powertools.utilities import batch, idempotency

from benchmarks.rig import AGGREGATOR, Json, Rig, Tap, unhurried
from tally.local.functions import Handler, load
from tallystream.aws import dynamo
from tallystream.aws.calls import ConditionFailed, call
from tallystream.counting import counters, ledger, records
from tallystream.counting.records import Change
from tallystream.methods.sums import Count
from tallystream.runtime import Runtime

OURS, PLAIN, RECIPE = "ledger pages", "plain", "recipe"
MARKER, GROUPED = "marker", "grouped markers"
METHODS = (PLAIN, RECIPE, MARKER, GROUPED, OURS)

_IDEMPOTENCY_TABLE = "Idempotency"


class _Vote(NamedTuple):
    key: bytes
    lane: int
    change: Change


def consumer(rig: Rig, method: str, tap: Tap | None = None) -> Callable[[Json], Json]:
    """A warm instance of the method, with the aggregator's settings."""
    builders: dict[str, Callable[[Runtime], Handler]] = {
        PLAIN: _plain,
        RECIPE: _recipe,
        MARKER: partial(_markers, most=1),
        GROUPED: partial(_markers, most=dynamo.TRANSACTION_ITEMS),
        OURS: load(rig.template, AGGREGATOR),
    }
    if method == RECIPE:
        create_idempotency_table(rig)
    runtime = rig.runtime(rig.template.environment(AGGREGATOR), tap)
    handler = builders[method](runtime)
    return lambda event: dict(handler(event, unhurried(runtime)))


def create_idempotency_table(rig: Rig) -> str:
    client = rig.aws("dynamodb")
    with suppress(client.exceptions.ResourceInUseException):
        client.create_table(
            TableName=_IDEMPOTENCY_TABLE,
            BillingMode="PAY_PER_REQUEST",
            AttributeDefinitions=[{"AttributeName": "pk", "AttributeType": "S"}],
            KeySchema=[{"AttributeName": "pk", "KeyType": "HASH"}],
        )
    return _IDEMPOTENCY_TABLE


def _plain(runtime: Runtime) -> Handler:
    """Sum the batch and ADD it. Nothing is cheaper, and any repeat is counted again."""

    def handle(event: Json, context: Any) -> Json:
        _add(runtime, event["Records"])
        return {}

    return handle


def _recipe(runtime: Runtime) -> Handler:
    """Powertools' batch processor, and its Idempotency utility around each record's ADD."""
    processor = batch.BatchProcessor(batch.EventType.DynamoDBStreams)
    config = idempotency.IdempotencyConfig(event_key_jmespath="eventID")
    store = idempotency.DynamoDBPersistenceLayer(
        _IDEMPOTENCY_TABLE, key_attr="pk", boto3_client=runtime.client("dynamodb")
    )
    add_once = idempotency.idempotent_function(
        lambda record: _add(runtime, [record]),
        data_keyword_argument="record",
        persistence_store=store,
        config=config,
    )

    def handle(event: Json, context: Any) -> Any:
        config.register_lambda_context(context)
        return batch.process_partial_response(
            event, lambda record: add_once(record=record.raw_event), processor, context
        )

    return handle


def _markers(runtime: Runtime, most: int) -> Handler:
    """A transaction puts a marker item for each of up to `most` records, and ADDs their sum."""

    def commit(box_id: str, group: list[_Vote]) -> None:
        expires_at = dynamo.number(runtime.clock.seconds() + ledger.PAGE_LIFETIME_SECONDS)
        new = dynamo.as_read("pk", None)
        while group:
            items = [dynamo.key(v.key.hex(), "MARKER") | {"expires_at": expires_at} for v in group]
            marks = [dynamo.put(runtime, dynamo.TALLY, item, **new) for item in items]
            try:
                dynamo.transact(runtime, marks + _additions(runtime, box_id, group))
                return
            except ConditionFailed as failure:
                cancelled: Any = failure.__cause__
                reasons = zip(group, cancelled.response["CancellationReasons"], strict=False)
                group = [vote for vote, why in reasons if why["Code"] != "ConditionalCheckFailed"]

    def handle(event: Json, context: Any) -> Json:
        for box_id, votes in _parsed(event["Records"]):
            for group in _groups(votes, most):
                commit(box_id, group)
        return {}

    return handle


def _groups(votes: list[_Vote], most: int) -> Iterator[list[_Vote]]:
    group: list[_Vote] = []
    blocks: set[counters.Block] = set()
    for vote in votes:
        needed = counters.blocks_of(vote.change.old[0]) | counters.blocks_of(vote.change.new[0])
        if len(group) == most or len(group) + 1 + len(blocks | needed) > dynamo.TRANSACTION_ITEMS:
            yield group
            group, blocks = [], set()
        group.append(vote)
        blocks |= needed
    yield group


def _parsed(stream_records: Iterable[Json]) -> Iterator[tuple[str, list[_Vote]]]:
    for box, pages in records.sort(stream_records)[0].items():
        yield box.id, [_Vote(k, name[0], c) for name in pages for k, c in pages[name].items()]


def _add(runtime: Runtime, stream_records: list[Json]) -> None:
    for box_id, votes in _parsed(stream_records):
        for action in _additions(runtime, box_id, votes):
            call(runtime, "dynamodb", "update_item", **action["Update"])


def _additions(runtime: Runtime, box_id: str, votes: list[_Vote]) -> list[dynamo.Action]:
    copies = Counter([vote.change.new for vote in votes])
    copies.subtract(Counter([vote.change.old for vote in votes]))
    return counters.additions(runtime, box_id, votes[0].lane, Count.of(copies))
