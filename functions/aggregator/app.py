"""The stream consumer: counts each ballot change exactly once, and sets poison aside."""

from collections.abc import Callable
from typing import Any

from tallystream.counting import aggregation, dead_letters
from tallystream.runtime import LambdaContext, Runtime
from tallystream.telemetry import emit_counts, logger

Json = dict[str, Any]


def build(runtime: Runtime) -> Callable[[Json, LambdaContext], Json]:
    runtime.client("dynamodb")

    def handle(event: Json, context: LambdaContext) -> Json:
        runtime.begin(context)
        progress = aggregation.count(runtime, event["Records"])
        sent = 0
        try:
            for poison in progress.poison:
                dead_letters.send(runtime, poison)
                sent += 1
        except Exception as error:
            progress.errors.append(error)
            progress.unfinished += (poison.record for poison in progress.poison[sent:])

        facts = {"request_id": context.aws_request_id, "records": len(event["Records"])}
        for failure in progress.errors[:1]:
            unfinished = {"unfinished": len(progress.unfinished)}
            logger.error(
                "Part of the batch will come again", extra=facts | unfinished, exc_info=failure
            )
        logger.info("Batch", extra=facts | {"counted": progress.counted, "poison": sent})
        emit_counts(runtime, RecordsCounted=progress.counted, PoisonRecords=sent)

        # Lambda delivers again from the lowest one reported, so naming more would add nothing.
        numbers = [record["dynamodb"]["SequenceNumber"] for record in progress.unfinished]
        return {"batchItemFailures": [{"itemIdentifier": min(numbers, key=int)}] if numbers else []}

    return handle


handler = build(Runtime())
