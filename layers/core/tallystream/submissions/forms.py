"""What moderators send. A submission itself has an entry's form."""

from typing import Annotated, Literal

from msgspec import Meta

from tallystream.forms import Form, NumberPaging
from tallystream.submissions.model import Status

SubmissionId = Annotated[int, Meta(ge=1, lt=10**9)]


class Rejection(Form, frozen=True):
    reason: Annotated[str, Meta(max_length=500)] | None = None


class Queue(NumberPaging, frozen=True):
    status: Literal[Status, "all"] = "all"
