"""Voting cards as a page to print. The organiser's page draws the same layout.json and cards.css.

The layout is a tree, not HTML, because the pages' security policy lets no script parse HTML.
A node is an element (`tag`, `children`), a value (`slot`), or text to translate (`t`).
"""

import json
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tallystream.languages import Language

_FOLDER = Path(__file__).parent
LAYOUT = json.loads((_FOLDER / "layout.json").read_bytes())


class Card(NamedTuple):
    serial: int
    code: str
    qr_url: str


def document(language: Language, title: str, address: str, cards: Iterable[Card]) -> Iterator[str]:
    """HTML, a sheet at a time. `address` is the voting page's, as someone would type it."""
    yield (
        f'<!doctype html>\n<html lang="{language.tag}">\n<meta charset="utf-8">\n'
        f"<title>{escape(title)}</title>\n"
        f"<style>\nbody {{ margin: 0 }}\n{(_FOLDER / 'cards.css').read_text('utf-8')}</style>\n"
    )
    template = _template(LAYOUT["card"], language)
    label = _template(LAYOUT["qr_label"], language)
    shared = {"title": escape(title), "address": f"<b>{escape(address)}</b>"}

    def draw(card: Card) -> str:
        qr = f'<img alt="{label.format(serial=card.serial)}" src="{escape(card.qr_url)}">'
        return template.format(qr=qr, code=escape(card.code), serial=card.serial, **shared)

    drawn = map(draw, cards)
    while sheet := "\n".join(islice(drawn, LAYOUT["cards_a_sheet"])):
        yield f'<section class="card-sheet">\n{sheet}\n</section>\n'


def _template(node: dict[str, Any], language: Language) -> str:
    """The node as HTML, with its {placeholders} still to be filled."""
    if "slot" in node:
        return f"{{{node['slot']}}}"
    if "t" in node:
        return escape(str(language.translations.get(node["t"], node["t"])))
    children = "".join(_template(child, language) for child in node["children"])
    return f"<{node['tag']}>{children}</{node['tag']}>"
