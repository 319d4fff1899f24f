import pytest

from benchmarks.meter import Meter
from tally.cost.units import item_bytes, read_units, write_units
from tallystream.aws import clients, dynamo
from tallystream.aws.calls import ConditionFailed
from tallystream.aws.dynamo import TALLY


@pytest.mark.parametrize(
    ("value", "size"),
    [
        ({"S": "żółw"}, 7),
        ({"B": bytes(12)}, 12),
        ({"N": "7"}, 2),
        ({"N": "-12345"}, 4),
        ({"N": "1200000"}, 2),
        ({"BOOL": True}, 1),
        ({"SS": ["ab", "c"]}, 3),
        ({"L": [{"S": "ab"}, {"N": "1"}]}, 3 + 2 + 2 + 2),
        ({"M": {"key": {"S": "ab"}}}, 3 + 1 + 3 + 2),
    ],
)
def test_an_item_is_as_large_as_its_names_and_values(value, size):
    assert item_bytes({"name": value}) == 4 + size


def test_a_write_pays_for_each_started_kilobyte_of_the_larger_item_and_twice_in_a_transaction():
    assert [write_units(0, size) for size in (0, 1024, 1025)] == [1, 1, 2]
    assert write_units(3000, 10) == 3
    assert write_units(10, 3000, in_transaction=True) == 6


def test_a_read_pays_for_each_started_four_kilobytes_and_half_if_it_may_be_stale():
    assert [read_units(size) for size in (0, 4096, 4097)] == [1, 1, 2]
    assert read_units(100, consistent=False) == 0.5


def test_the_meter_bills_whole_items_whatever_part_of_them_a_call_names(rig):
    meter = Meter(rig)
    runtime, key = rig.runtime(tap=meter), dynamo.key("a", "1")
    add = {"UpdateExpression": "ADD n :n", "ExpressionAttributeValues": {":n": {"N": "1"}}}

    def billed(step):
        before = meter.work
        step()
        work = meter.work + before * -1
        return work.calls, work.write_units, work.read_units

    def call(operation, **members):
        return lambda: getattr(clients.dynamodb(runtime), operation)(
            TableName="TallyTable", **members
        )

    def refused():
        with pytest.raises(ConditionFailed):
            call("put_item", Item=key, **dynamo.as_read("n", None))()

    both = [
        dynamo.update(runtime, TALLY, key, **add),
        dynamo.put(runtime, TALLY, dynamo.key("a", "2")),
    ]
    keys = [key, dynamo.key("a", "2"), dynamo.key("a", "missing")]
    assert billed(call("put_item", Item=key | {"text": {"S": "x" * 5000}})) == (1, 5, 0)
    assert billed(call("update_item", Key=key, **add)) == (1, 5, 0)
    assert billed(refused) == (1, 5, 0)
    assert billed(lambda: dynamo.transact(runtime, both)) == (1, 10 + 2, 0)
    assert billed(call("get_item", Key=key, ProjectionExpression="n")) == (1, 0, 1)
    assert billed(lambda: [*dynamo.get_many(runtime, TALLY, keys)]) == (1, 0, 2 + 1 + 1)
    assert billed(lambda: dynamo.query_page(runtime, TALLY, "a", ProjectionExpression="n")) == (
        1,
        0,
        2,
    )
    assert billed(call("delete_item", Key=key)) == (1, 5, 0)
    assert billed(call("put_item", Item=key)) == (1, 1, 0)
