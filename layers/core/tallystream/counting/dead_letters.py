"""Sending a poison record, whole, to the dead-letter queue."""

import hashlib
import json

from tallystream.aws import clients
from tallystream.counting.records import Poison
from tallystream.runtime import Runtime

_MESSAGE_BYTES = 250_000


def send(runtime: Runtime, poison: Poison) -> None:
    # Escaping all but ASCII keeps out the characters that SQS refuses.
    letter = json.dumps({"reason": poison.reason, "record": poison.record})
    if len(letter) <= _MESSAGE_BYTES:
        queue_url = runtime.setting("DEAD_LETTER_QUEUE_URL")
        clients.sqs(runtime).send_message(QueueUrl=queue_url, MessageBody=letter)
    else:
        # The bucket tells the same queue about each new object.
        body = letter.encode()
        key = f"poison/{hashlib.sha256(body).hexdigest()}.json"
        bucket = runtime.setting("DEAD_LETTER_BUCKET")
        clients.s3(runtime).put_object(Bucket=bucket, Key=key, Body=body)
