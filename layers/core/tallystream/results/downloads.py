"""Where a certified archive can be fetched."""

from msgspec import Struct

from tallystream.aws import files
from tallystream.errors import Conflict, NotFound
from tallystream.methods.tally import Tally
from tallystream.polls import history
from tallystream.polls import store as polls
from tallystream.results import store
from tallystream.runtime import Runtime


class ArchiveLink(Struct, frozen=True):
    url: str
    sha256: str
    drift: Tally | None  # kept for the current one only
    current: bool  # False for that of a rehearsal that has been cleared since


def archive_link(runtime: Runtime, poll_id: str, sha256: str | None) -> ArchiveLink:
    """The latest archive, or the one with this digest."""
    poll = polls.require(runtime, poll_id)
    final = store.read(runtime, poll.box) if poll.certified_at else None
    if final and sha256 in (None, final.archive.sha256):
        sha256, drift = final.archive.sha256, final.drift
    else:
        lines = history.every(runtime, poll)
        earlier = [ln.detail["archive_sha256"] for ln in lines if ln.action == "poll.certified"]
        if not earlier:
            raise Conflict("poll_not_final", "A poll has an archive once it is final.")
        sha256, drift = sha256 or earlier[-1], None
        if sha256 not in earlier:
            raise NotFound("not_found", "This poll has no archive with that sha256.")
    url = files.download_url(runtime, files.archive(poll.uid, sha256), f"{poll.id}.jsonl.gz")
    return ArchiveLink(url, sha256, drift, current=drift is not None)
