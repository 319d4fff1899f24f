"""Each call that the functions make, held against the template's policies.

The emulator enforces actions and resources but never looks at dynamodb:LeadingKeys, so here its
policy evaluator is given the keys of each request.
"""

from functools import partial
from urllib.parse import urlsplit

import pytest
from ministack.core.iam_evaluator import EvalContext, evaluate, parse_policy_document

from tally.local.functions import Function
from tally.local.template import ACCOUNT, REGION, Template
from tallystream.runtime import Runtime
from tests.support.site import ok

TEMPLATE = Template("")
ITEM_ACTIONS = {"Put": "PutItem", "Update": "UpdateItem", "Delete": "DeleteItem"}
S3_ACTIONS = {"list_objects_v2": "ListBucket", "delete_objects": "DeleteObject"}


def allows(function, action, resource, keys=(), attributes=("pk", "sk", "any other")):
    if role := TEMPLATE.property(function, "Role"):
        policies = TEMPLATE.property(role.removesuffix(".Arn"), "Policies")
        documents = [policy["PolicyDocument"] for policy in policies]
    else:
        documents = TEMPLATE.property(function, "Policies")
    context = EvalContext("", "AssumedRole", ACCOUNT, action, resource, REGION)
    context.service_context = {
        "dynamodb:leadingkeys": list(keys),
        "dynamodb:attributes": list(attributes),
    }
    return evaluate(context, list(map(parse_policy_document, documents))).decision == "Allow"


def partition_keys(request):
    """All that a request names. IAM may ask about them together, whichever table each is in."""
    match request:
        case {"pk": {"S": key}} | {":pk": {"S": key}}:
            return [key]
        case dict() | list():
            members = request.values() if isinstance(request, dict) else request
            return [key for member in members for key in partition_keys(member)]
    return []


def permissions(service, operation, request):
    """The actions and resources that a call needs."""
    action = operation.title().replace("_", "")
    match service, request:
        case "dynamodb", {"TransactItems": items}:
            members = (member for item in items for member in item.items())
            return [(ITEM_ACTIONS[kind], f"{body['TableName']}.Arn") for kind, body in members]
        case "dynamodb", {"RequestItems": tables}:
            return [(action, f"{table}.Arn") for table in tables]
        case "dynamodb", {"TableName": table, "IndexName": index}:
            return [(action, f"{table}.Arn/index/{index}")]
        case "dynamodb", {"TableName": table}:
            return [(action, f"{table}.Arn")]
        case "s3", {"Bucket": bucket}:
            files = request["Delete"]["Objects"] if "Delete" in request else [request]
            paths = (f"{bucket}/{file['Key']}" if "Key" in file else bucket for file in files)
            return [(S3_ACTIONS.get(operation, action), f"arn:aws:s3:::{path}") for path in paths]
        case "sqs", {"QueueUrl": url}:
            return [(action, f"arn:aws:sqs:{REGION}:{ACCOUNT}:{url.rpartition('/')[2]}")]
        case "secretsmanager", {"SecretId": secret}:
            return [(action, secret)]
        case "events", _:
            return [(action, f"arn:aws:events:{REGION}:{ACCOUNT}:event-bus/default")]
    raise NotImplementedError(f"{service} {operation}")


class Watched:
    def __init__(self, world, needs, function, service):
        self._client, self._service = world.aws(service), service
        self._needs, self._function = needs, function

    def __getattr__(self, operation):
        method = getattr(self._client, operation)
        if operation.startswith("generate_"):
            return method

        def call(**request):
            keys = tuple(partition_keys(request))
            for action, resource in permissions(self._service, operation, request):
                self._needs.add((self._function, f"{self._service}:{action}", resource, keys))
            return method(**request)

        return call


@pytest.fixture
def needs(world):
    """Fills with the permission behind each call that the world's functions make."""
    seen = set()

    def watched(name):
        connect = partial(Watched, world, seen, name)
        return Function(world.template, name, partial(Runtime, connect=connect, clock=world.clock))

    world.function = {n: watched(n) for n in TEMPLATE.resources("AWS::Serverless::Function")}.get
    return seen


def test_the_roles_allow_every_call_in_a_polls_life(world, needs):
    # Past 384 entries, counters are read by Query.
    for poll in (world.site.poll(entries=400, access="code"), world.site.poll(access="code")):
        entry = {"title": "Mine", "owner": "ann", "ref": "a", "content": "Long. " * 100}
        path = f"/entries/{ok(poll.post('/entries', entry), 201)['id']}"
        ok(poll.get(path))
        ok(poll.patch(path, {"ref": "b", "content": None}))
        kept, voided = ok(poll.post("/codes", {"count": 2}), 201)["codes"]
        voter = poll.voter(code=kept)
        ok(voter.choose(1), 201)
        ok(voter.get())
        ok(poll.post("/voids", {"codes": [voided]}))
        world.count()
        world.tick()
        for suffix in ("", "/entries", "/history", "/voters", "/recount", "/results", "/turnout"):
            ok(poll.get(suffix))
        ok(poll.get("/entries", owner="ann"))
    ok(world.site.organiser.get("/api/polls"))

    form = ok(poll.post("/photos", {"content_type": "image/png"}), 201)
    photo = form["fields"]["key"]
    needs.add(("CatalogFunction", "s3:PutObject", f"arn:aws:s3:::filesbucket/{photo}", ()))
    world.aws("s3").put_object(Bucket="filesbucket", Key=photo, Body=b"png")
    assert world.site.public.get(form["photo"]).content == b"png"

    assert not world.aggregate([{"eventID": "small"}, {"eventID": "large" * 60_000}])

    ok(poll.post("/close"))
    assert world.settle()["certified"] == [poll.id]
    assert poll.results()["final"]
    assert poll.get("/export").is_success
    archive = urlsplit(ok(poll.get("/archive"))["url"]).path.lstrip("/")
    needs.add(("CatalogFunction", "s3:GetObject", f"arn:aws:s3:::{archive}", ()))
    ok(poll.delete(), 204)
    assert world.settle()["purged"] == [poll.id]

    assert {need[0] for need in needs} == set(TEMPLATE.resources("AWS::Serverless::Function"))
    assert [need for need in needs if not allows(*need)] == []


@pytest.mark.parametrize(
    ("function", "table", "key"),
    [
        ("VotesFunction", "VotingTable", "POLL#a"),
        ("VotesFunction", "VotingTable", "ENTRY#a"),
        ("VotesFunction", "VotingTable", "REVOKED#a"),
        ("VotesFunction", "TallyTable", "COUNTER#a#0"),
        ("CatalogFunction", "VotingTable", "RESULT#a"),
        ("CatalogFunction", "TallyTable", "COUNTER#a#0"),
        ("ResultsFunction", "VotingTable", "POLL#a"),
        ("ResultsFunction", "TallyTable", "COUNTER#a#0"),
        ("WebFunction", "VotingTable", "POLL#a"),
        ("AggregatorFunction", "VotingTable", "BALLOT#a#b#0"),
        ("AggregatorFunction", "VotingTable", "POLL#a"),
    ],
)
def test_a_function_cannot_write_what_is_not_its_own(function, table, key):
    for action in (*ITEM_ACTIONS.values(), "BatchWriteItem"):
        assert not allows(function, f"dynamodb:{action}", f"{table}.Arn", [key])


@pytest.mark.parametrize("function", ["ResultsFunction", "WebFunction"])
def test_a_viewers_function_cannot_read_a_ballot(function):
    for action in ("GetItem", "BatchGetItem", "Query", "Scan"):
        assert not allows(function, f"dynamodb:{action}", "VotingTable.Arn", ["BALLOT#a#b#0"])


def test_only_the_functions_that_check_organisers_can_read_the_secret():
    functions = TEMPLATE.resources("AWS::Serverless::Function")
    readers = {f for f in functions if allows(f, "secretsmanager:GetSecretValue", "SigningSecret")}
    assert readers == {"CatalogFunction", "ResultsFunction"}
