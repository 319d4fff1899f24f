"""What DynamoDB does under strain and the emulators never do. For `World.faults`."""

from botocore.exceptions import ClientError, ReadTimeoutError


def client_error(code, status=400, reasons=()):
    response = {"Error": {"Code": code}, "ResponseMetadata": {"HTTPStatusCode": status}}
    if reasons:
        response["CancellationReasons"] = [{"Code": reason} for reason in reasons]
    return ClientError(response, "Operation")


def failing(error):
    def fault(send, request):
        raise error

    return fault


throttled = failing(client_error("ProvisionedThroughputExceededException"))


def reply_lost(then=lambda: None):
    def fault(send, request):
        send()
        then()
        raise ReadTimeoutError(endpoint_url="http://127.0.0.1")

    return fault


def overtaken_by(other):
    def fault(send, request):
        other()
        return send()

    return fault


def held_back(requests):
    """Answers as if it had worked, and keeps the request for the test to land later."""

    def fault(send, request):
        requests.append(send)
        return {}

    return fault
