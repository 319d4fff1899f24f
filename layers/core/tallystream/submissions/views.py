"""What its author and the moderators see of a submission."""

from msgspec import Struct
from msgspec.structs import asdict

from tallystream.entries.forms import NewEntry
from tallystream.money import Money
from tallystream.photos import service as photos
from tallystream.polls.model import Poll
from tallystream.runtime import Runtime
from tallystream.submissions.model import Status, Submission


class SubmissionView(Struct):
    id: str
    version: int
    status: Status
    reason: str | None
    entry: int | None
    erased: bool
    preview: str | None  # shows the photo, whose own path is not public before the approval
    title: str
    owner: str | None
    content: str | None
    photo: str | None
    category: str | None
    ref: str | None
    cost: Money | None
    questions: tuple[str, ...] | None
    excluded_group: str | None


class SubmissionPage(Struct):
    submissions: list[SubmissionView]
    next: str | None


def submission_view(runtime: Runtime, poll: Poll, submission: Submission) -> SubmissionView:
    photo = submission.photo
    if submission.status == "approved":
        preview = photos.thumbnail_of(poll, photo)
    else:
        preview = photos.preview(runtime, poll, photo)
    return SubmissionView(
        str(submission.id),
        submission.version,
        submission.status,
        submission.reason,
        submission.entry,
        erased=submission.proposed is None,
        preview=preview,
        **asdict(submission.proposed or NewEntry("")),
    )


def submission_page(
    runtime: Runtime, poll: Poll, submissions: list[Submission], next: str | None = None
) -> SubmissionPage:
    return SubmissionPage([submission_view(runtime, poll, each) for each in submissions], next)
