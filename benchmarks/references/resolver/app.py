"""The bare handler behind Powertools' resolver, with its logger. It too checks nothing."""

from typing import Any

import boto3
from aws_lambda_powertools import Logger
from aws_lambda_powertools.event_handler import APIGatewayHttpResolver

logger = Logger()
api = APIGatewayHttpResolver()
dynamodb = boto3.client("dynamodb")


@api.put("/api/polls/<poll>/ballot")
def cast(poll: str) -> dict[str, Any]:
    event = api.current_event
    ballot = {"pk": f"RESOLVER#{poll}", "sk": event.headers["authorization"], "picks": event.body}
    dynamodb.put_item(TableName="VotingTable", Item={k: {"S": str(v)} for k, v in ballot.items()})
    return dict(event.json_body)


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return api.resolve(event, context)
