"""Records that wait to be counted: on the stream, or as dead letters."""

from datetime import UTC, datetime, timedelta

from tally.dlq.inbox import opened
from tally.doctor import Unfit
from tally.output import counted
from tally.target import Target

_WINDOW_MINUTES = 15
_TOLERABLE_LAG_SECONDS = 60


def stream_lag(target: Target) -> str:
    aggregator = target.outputs["AggregatorFunction"]
    table = target.aws("dynamodb").describe_table(TableName=target.outputs["VotingTable"])["Table"]
    readers = target.aws("lambda").list_event_source_mappings(
        EventSourceArn=table["LatestStreamArn"]
    )["EventSourceMappings"]
    if not any(
        each["State"] == "Enabled" and aggregator in each["FunctionArn"] for each in readers
    ):
        raise Unfit("The aggregator has no enabled event source mapping, so nothing is counted.")
    now = datetime.now(UTC)
    points = target.aws("cloudwatch").get_metric_statistics(
        Namespace="AWS/Lambda",
        MetricName="IteratorAge",
        Dimensions=[{"Name": "FunctionName", "Value": aggregator}],
        StartTime=now - timedelta(minutes=_WINDOW_MINUTES),
        EndTime=now,
        Period=60,
        Statistics=["Maximum"],
    )["Datapoints"]
    if not points:
        return f"The stream is being read. No lag was reported in {_WINDOW_MINUTES} minutes."
    lag_seconds = max(point["Maximum"] for point in points) / 1000
    seen = f"Up to {lag_seconds:,.1f} s in the last {_WINDOW_MINUTES} minutes."
    if lag_seconds > _TOLERABLE_LAG_SECONDS:
        raise Unfit(f"{seen} See the aggregator's log.")
    return seen


def dead_letters(target: Target) -> str:
    # The queue's own depth would count S3's greeting, and miss batches older than 14 days.
    with opened(target.runtime) as inbox:
        waiting = len(inbox.letters) + inbox.unseen
    if waiting:
        raise Unfit(f"{counted(waiting, 'letter')} waiting. See `tally dlq list`.")
    return "None."
