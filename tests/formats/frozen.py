"""Loads what an earlier release stored into a World, as an upgrade would find it."""

import base64
import json
from pathlib import Path

from tests.support.site import Poll, Voter, bearer

FORMAT_1 = json.loads(Path(__file__).with_name("format_1.json").read_text())


class Upgraded:
    def __init__(self, world, frozen):
        self.world, self.frozen = world, frozen
        world.clock.sleep(frozen["at"] - world.clock.seconds())
        world.aws("secretsmanager").put_secret_value(
            SecretId="SigningSecret", SecretString=frozen["signing_key"]
        )
        world.site.organiser.headers.update(bearer(frozen["organiser_token"]))
        for table, items in frozen["tables"].items():
            for item in items:
                values = {name: _with_bytes(value) for name, value in item.items()}
                world.aws("dynamodb").put_item(TableName=table, Item=values)
        for file in frozen["files"]:
            body = base64.b64decode(file["body"])
            world.aws("s3").put_object(
                Bucket="filesbucket", Key=file["key"], Body=body, ContentType=file["type"]
            )
        world.records()  # those of the loading, which an upgrade does not have

    def poll(self, id):
        return Poll(self.world.site, id)

    def voter(self, id, number):
        return Voter(self.poll(id), self.frozen["tokens"][id][number])

    def deliver(self, *which):
        """Hands the aggregator stream records that were written before the upgrade."""
        for name in which:
            assert self.world.aggregate(self.frozen["records"][name]) == []
        self.world.clock.sleep(2)


def narrowed(answer, like):
    """An answer without the fields that have been added since `like` was given."""
    if isinstance(answer, dict) and isinstance(like, dict):
        return {name: narrowed(answer[name], like[name]) for name in like if name in answer}
    if isinstance(answer, list) and isinstance(like, list) and len(answer) == len(like):
        return [narrowed(*pair) for pair in zip(answer, like, strict=True)]
    return answer


def _with_bytes(value):
    match value:
        case {"B": text}:
            return {"B": base64.b64decode(text)}
        case {"BS": texts}:
            return {"BS": [base64.b64decode(text) for text in texts]}
    return value
