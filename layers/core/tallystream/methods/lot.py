"""The lot that breaks ties. Its seed is fixed before the opening and published in the archive."""

from collections.abc import Iterable
from hashlib import sha256


def drawn(seed: str, question_id: str, entry_ids: Iterable[int]) -> list[int]:
    """The entries, luckiest first."""
    return sorted(entry_ids, key=lambda id: sha256(f"{seed}:{question_id}:{id}".encode()).digest())


def commitment(seed: str) -> str:
    """Shown from the start, so that anyone can see that the seed was not chosen later."""
    return sha256(seed.encode()).hexdigest()
