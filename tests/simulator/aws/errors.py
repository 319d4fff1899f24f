from typing import Any

from botocore.exceptions import ClientError


class Breach(BaseException):
    """A request that AWS would refuse, or that is not modelled. No handler can swallow this."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Breach(complaint)


def client_error(code: str, status: int = 400, **members: Any) -> Exception:
    response: Any = {
        "Error": {"Code": code},
        "ResponseMetadata": {"HTTPStatusCode": status},
        **members,
    }
    error: Exception = ClientError(response, "Simulated")
    return error


def cancellation(codes: list[str]) -> Exception:
    reasons = [{"Code": code} for code in codes]
    return client_error("TransactionCanceledException", CancellationReasons=reasons)
