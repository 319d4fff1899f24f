import boto3
import pytest
from botocore.exceptions import ClientError

from tallystream.aws import dynamo


@pytest.mark.parametrize(
    "value",
    [
        {"S": 'żółw "B"'},
        {"M": {"list": {"L": [{"N": "1"}, {"BOOL": True}, {"NULL": True}]}}},
        {"B": b"\x00\xff"},
        {"L": [{"BS": [b"\x01"]}]},
    ],
)
def test_the_functions_clients_read_items_as_plain_botocore_does(rig, value):
    key, answers = dynamo.key("a", "1"), []
    query = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": {":pk": key["pk"]}}
    ours = rig.aws("dynamodb")
    for client in (ours, boto3.Session().client("dynamodb", endpoint_url=ours.meta.endpoint_url)):
        client.put_item(TableName="TallyTable", Item=key | {"value": value})
        page = client.query(TableName="TallyTable", Limit=1, **query)
        batch = client.batch_get_item(RequestItems={"TallyTable": {"Keys": [key]}})
        assert page["Items"][0]["value"] == value
        answers.append([reply | {"ResponseMetadata": None} for reply in (page, batch)])
        with pytest.raises(ClientError, match="ResourceNotFoundException"):
            client.query(TableName="Missing", **query)
    assert answers[0] == answers[1]
