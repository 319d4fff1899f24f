import codecs
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tally.describing import print_standings
from tally.options import FILE_TO_READ, json_option
from tally.output import counted, print_json, say

if TYPE_CHECKING:
    from tallystream.methods.tally import Results, Standing

# The header of 5,000 entries with the longest titles and refs, every character escaped.
_LINE_BYTES = 32 * 1024 * 1024


@click.command()
@click.argument("file", type=FILE_TO_READ)
@click.option("--sha256", metavar="HEX", help="Also check that FILE is the one that was published.")
@json_option
def verify(file: Path, sha256: str | None, as_json: bool) -> None:
    """Recount an archive offline, against the result that it states."""
    import gzip
    import hashlib
    import zlib

    import msgspec

    from tallystream.results import archive

    with file.open("rb") as raw:
        digest = hashlib.file_digest(raw, "sha256").hexdigest()
        if sha256 is not None and sha256.strip().lower() != digest:
            raise click.ClickException(f"{file} is another file: its SHA-256 is {digest}.")
        raw.seek(0)
        packed = raw.peek().startswith(b"\x1f\x8b")  # some browsers unpack a download
        try:
            found = archive.verify(_lines(gzip.GzipFile(fileobj=raw) if packed else raw))
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise click.ClickException(f"{file} is damaged or cut short: {error}.") from None
    header, stated, recounted = found.header, found.stated, found.recounted
    if as_json:
        facts = {"poll": header.id, "sha256": digest, "agree": stated == recounted}
        print_json(facts | {"stated": stated, "recounted": recounted})
    else:
        titles = {entry.id: entry.title for entry in header.entries}
        print_standings(msgspec.to_builtins(recounted.entries), titles)
    if stated != recounted:
        raise click.ClickException(
            f"The ballots do not give the stated result: {_gap(stated, recounted)}."
        )
    if not as_json:
        say(f"{header.title}: a recount of {counted(stated.ballots, 'ballot')} gives this result.")
        say(f"SHA-256: {digest}")


def _lines(file: BufferedIOBase) -> Iterator[bytes]:
    while line := file.readline(_LINE_BYTES):
        if len(line) == _LINE_BYTES:
            raise click.ClickException("This is not an archive: a line is too long.")
        yield line.removeprefix(codecs.BOM_UTF8)


def _gap(stated: "Results", recounted: "Results") -> str:
    def spelt(place: "Standing | None") -> str:
        if not place:
            return "nothing"
        return f"entry {place.id} (rank {place.rank}, votes {place.votes}, points {place.points})"

    if stated.ballots != recounted.ballots:
        return f"it states {stated.ballots:,} ballots and holds {recounted.ballots:,}"
    for claimed, right in zip_longest(stated.entries, recounted.entries):
        if claimed != right:
            return f"it states {spelt(claimed)} where they give {spelt(right)}"
    return "it is not marked as final"
