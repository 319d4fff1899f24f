"""Where a certified archive can be fetched."""

from msgspec import Struct

from tallystream.aws import files
from tallystream.errors import Conflict
from tallystream.methods.tally import Tally
from tallystream.polls import store as polls
from tallystream.results import store
from tallystream.runtime import Runtime


class ArchiveLink(Struct, frozen=True):
    url: str
    sha256: str
    drift: Tally


def archive_link(runtime: Runtime, poll_id: str) -> ArchiveLink:
    poll = polls.require(runtime, poll_id)
    if not poll.certified_at:
        raise Conflict("poll_not_final", "A poll has an archive once it is final.")
    final = store.read(runtime, poll.box)
    url = files.download_url(runtime, final.archive.key, f"{poll.id}.jsonl.gz")
    return ArchiveLink(url, final.archive.sha256, final.drift)
