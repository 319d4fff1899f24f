"""The dead-letter queue and its bucket, seen as one list of letters.

Objects are found by listing the bucket, not through their notifications: a message is kept for
14 days, and an object's records can be redriven for 28.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from botocore.exceptions import ClientError

from tally.dlq import letters
from tally.dlq.letters import Letter
from tallystream.aws.calls import call
from tallystream.aws.dynamo import batches
from tallystream.errors import Unavailable
from tallystream.runtime import Runtime

MOST_MESSAGES = 10_000
# How long messages stay hidden from other readers if this process is killed.
HOLD_SECONDS = 120

_CALL_SECONDS = 60
_SQS_BATCH = 10
# Even a long poll can come back empty from a queue that is not.
_FRUITLESS_POLLS = 3
_DEPTHS = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]


class Inbox:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._held: dict[str, dict[str, Any]] = {}  # the latest receipt of each message, by its id
        self.letters: list[Letter] = []  # oldest first
        self.spent: list[str] = []  # ids of S3's test event and of notices whose object is gone
        self.unseen = 0  # about how many messages another reader holds, or lie past the limit

    def gather(self) -> None:
        self._receive_all()
        # Listed second, so an object that is announced and not listed is gone.
        found = {letter.id: letter for letter in self._objects()}
        for message_id, message in self._held.items():
            keys = letters.notified_keys(message["Body"])
            if keys is None:
                id = letters.id_of(message["Body"])
                sent_seconds = int(message["Attributes"]["SentTimestamp"]) / 1000
                letter = found.setdefault(id, Letter(id, sent_seconds, body=message["Body"]))
                letter.message_ids.append(message_id)
            elif keys and (announced := found.get(letters.id_of(keys[0]))):
                announced.message_ids.append(message_id)
            else:
                self.spent.append(message_id)
        self.letters = sorted(found.values(), key=lambda letter: letter.at_seconds)

    def text(self, letter: Letter) -> str | bytes | None:
        """None if someone else has removed the letter since it was listed."""
        if letter.key is None:
            return letter.body
        try:
            return bytes(self._s3("get_object", Key=letter.key)["Body"].read())
        except ClientError as error:
            if error.response["Error"]["Code"] != "NoSuchKey":
                raise
            return None

    def remove(self, letter: Letter) -> None:
        if letter.key is not None:
            self._s3("delete_object", Key=letter.key)
        self._delete(letter.message_ids)

    def remove_spent(self) -> None:
        self._delete(self.spent)
        self.spent = []

    def release(self) -> None:
        for batch in batches(self._held.values(), _SQS_BATCH):
            entries = [
                {"Id": str(n), "ReceiptHandle": message["ReceiptHandle"], "VisibilityTimeout": 0}
                for n, message in enumerate(batch)
            ]
            # An entry fails if its hold has run out, which leaves nothing to do.
            self._sqs("change_message_visibility_batch", Entries=entries)
        self._held = {}

    def _receive_all(self) -> None:
        depths = self._sqs("get_queue_attributes", AttributeNames=_DEPTHS)["Attributes"]
        expected = sum(int(depths[name]) for name in _DEPTHS)
        fruitless = 0
        while len(self._held) < MOST_MESSAGES:
            before = len(self._held)
            reply = self._sqs(
                "receive_message",
                MaxNumberOfMessages=_SQS_BATCH,
                MessageSystemAttributeNames=["SentTimestamp"],
                VisibilityTimeout=HOLD_SECONDS,
                WaitTimeSeconds=1,  # with no wait, SQS asks only some of its servers
            )
            self._held |= {message["MessageId"]: message for message in reply.get("Messages", [])}
            fruitless = fruitless + 1 if len(self._held) == before else 0
            if fruitless >= (1 if len(self._held) >= expected else _FRUITLESS_POLLS):
                break
        self.unseen = max(0, expected - len(self._held))

    def _objects(self) -> Iterator[Letter]:
        start: dict[str, str] = {}
        while True:
            reply = self._s3("list_objects_v2", **start)
            for found in reply.get("Contents", []):
                key = found["Key"]
                yield Letter(letters.id_of(key), found["LastModified"].timestamp(), key=key)
            if not reply.get("IsTruncated"):
                return
            start = {"ContinuationToken": reply["NextContinuationToken"]}

    def _delete(self, message_ids: list[str]) -> None:
        for message_id in message_ids:
            self._sqs("delete_message", ReceiptHandle=self._held[message_id]["ReceiptHandle"])
            del self._held[message_id]

    def _sqs(self, operation: str, **members: Any) -> dict[str, Any]:
        url = self._runtime.setting("DEAD_LETTER_QUEUE_URL")
        return self._call("sqs", operation, QueueUrl=url, **members)

    def _s3(self, operation: str, **members: Any) -> dict[str, Any]:
        bucket = self._runtime.setting("DEAD_LETTER_BUCKET")
        return self._call("s3", operation, Bucket=bucket, **members)

    def _call(self, service: str, operation: str, **request: Any) -> dict[str, Any]:
        self._runtime.allow(_CALL_SECONDS)
        return call(self._runtime, service, operation, **request)


@contextmanager
def opened(runtime: Runtime) -> Iterator[Inbox]:
    """SQS can be read only by hiding its messages. They show again when this ends."""
    inbox = Inbox(runtime)
    try:
        inbox.gather()
        yield inbox
    finally:
        with suppress(Unavailable):  # the hold then runs out by itself
            inbox.release()
