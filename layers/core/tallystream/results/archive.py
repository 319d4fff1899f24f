"""A certified poll's archive: JSON lines with a header, the ballots, then the result.

Equal ballots share a line and the lines are sorted by content, so nothing points to a voter.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import IO, Literal

import msgspec
from msgspec import Struct

from tallystream.entries.model import Entry
from tallystream.errors import Invalid
from tallystream.methods import picks as spelling
from tallystream.methods.picks import Marks, Picks
from tallystream.methods.rules import Rule
from tallystream.methods.sums import Sums
from tallystream.methods.tally import Results, Tally, ranked
from tallystream.polls.model import Poll


class ArchivedEntry(Struct, frozen=True):
    id: int
    title: str
    ref: str | None
    withdrawn: bool


class Header(Struct, frozen=True, tag="poll"):
    format: Literal[1]
    id: str
    title: str
    rule: Rule
    closed_at: datetime | None
    entries: list[ArchivedEntry]


class Ballots(Struct, frozen=True, tag="ballots"):
    picks: str
    copies: int


class Footer(Struct, frozen=True, tag="result"):
    result: Results


class Verification(Struct, frozen=True):
    header: Header
    stated: Results
    recounted: Results


def write(
    file: IO[bytes], poll: Poll, entries: Iterable[Entry], ballots: Iterable[tuple[Picks, int]]
) -> Tally:
    """Writes the archive, and returns the count of exactly the ballots in it."""
    encode = msgspec.json.Encoder().encode
    listed = [ArchivedEntry(e.id, e.title, e.ref, e.id in poll.withdrawn) for e in entries]
    file.write(
        encode(Header(1, poll.id, poll.title, poll.questions[0].rule, poll.closes_at, listed))
        + b"\n"
    )
    tally = Sums()
    for picks, copies in ballots:
        tally.add(Marks(picks), copies, copies)
        file.write(encode(Ballots(picks, copies)) + b"\n")
    file.write(
        encode(Footer(ranked(tally, poll.standing_entries(poll.questions[0]), final=True))) + b"\n"
    )
    return poll.tally(0, tally)


def verify(lines: Iterable[bytes]) -> Verification:
    """Counts an archive's ballots again, for comparison with the result that it states."""
    decode = msgspec.json.Decoder(Header | Ballots | Footer).decode
    header, footer, tally = None, None, Sums()
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            match decode(line):
                case Header() as part if not header:
                    header = part
                case Ballots(picks, copies) if header and not footer and copies > 0:
                    tally.add(Marks(picks), copies, copies)
                case Footer() as part if header and not footer:
                    footer = part
                case _:
                    raise Invalid(
                        "archive_invalid",
                        f"Line {number} of the archive is out of place or counts nothing.",
                    )
        except (msgspec.DecodeError, spelling.UnreadablePicks, UnicodeError) as error:
            raise Invalid(
                "archive_invalid", f"Line {number} of the archive cannot be read: {error}."
            ) from None
    if not (header and footer):
        raise Invalid("archive_invalid", "The archive ends before its result.")
    standing = [entry.id for entry in header.entries if not entry.withdrawn]
    return Verification(header, footer.result, ranked(tally, standing, final=True))
