"""Words in charts: keeping them text, shortening them for the screen, and measuring them for print."""

import base64
import html
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from dashboard_core.wording.export import printable

# Arimo's letters are exactly as wide as Arial's, so a program that ignores an embedded font still fits every word.
FAMILY = "Arial, Arimo, Helvetica, sans-serif"
FONTS = {400: "Arimo-Regular.woff", 700: "Arimo-Bold.woff"}
LINE_SPACING = 1.3
UNITS = 1000
LAST_MEASURED_LETTER = "\u22ff"
FOREIGN_LETTER_WIDTH = 1.3


def text(words: object) -> str:
    """Users' text for Plotly, which would otherwise read tags, links and formulas in it."""
    line = " ".join(printable(str(words)).split())
    return html.escape(line, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def plain(markup: str) -> str:
    """The words that `text` or `wrapped` was given."""
    return html.unescape(re.sub(r"</?b>", "", markup.replace("<br>", " ")))


def is_bold(markup: str) -> bool:
    return markup.startswith("<b>")


def bold(markup: str) -> str:
    return f"<b>{markup}</b>"


def wrapped(words: object, letters: int) -> str:
    return "<br>".join(map(text, textwrap.wrap(str(words), letters, break_long_words=False, break_on_hyphens=False)))


def shortened(labels: Sequence[str], longest: int) -> list[str]:
    """Plain labels lose their middles, but keep the part that tells them from one another."""
    end = longest // 3
    short = {label: _cut(label, longest - end - 1, end) if len(label) > longest else label for label in labels}
    for label, twins in _twins(short).items():
        differs = max(_first_difference(label, twin) for twin in twins)
        start = max(label.rfind(" ", 0, differs) + 1, differs - end // 2)
        short[label] = f"{label[: end - 1].rstrip()}…{_cut(label[start:], end, end)}"
    still_alike = _twins(short)
    return [label if label in still_alike else short[label] for label in labels]


def _first_difference(one: str, other: str) -> int:
    return next(place for place in count() if one[place : place + 1] != other[place : place + 1])


def _cut(label: str, start: int, end: int) -> str:
    return f"{label[:start].rstrip()}…{label[-end:].lstrip()}" if len(label) > start + end + 1 else label


def _twins(short: dict[str, str]) -> dict[str, list[str]]:
    counts = Counter(short.values())
    alike = [label for label in short if counts[short[label]] > 1]
    return {label: [twin for twin in alike if twin != label and short[twin] == short[label]] for label in alike}


@dataclass(frozen=True)
class Block:
    """Lines of text, and the pixels that they take."""

    markup: str
    width: float
    height: float


def typeset(markup: str, size: float, room: float = float("inf")) -> Block:
    """Breaks lines to fit `room`: between words, then within names such as systolic_bp, then anywhere."""
    heavy, lines = is_bold(markup), [""]

    def width(words: str) -> float:
        return _width(words.rstrip(), heavy) * size

    def pieces(words: str, patterns: Sequence[str]) -> list[str]:
        if width(words) <= room or not patterns:
            return [words]
        return [piece for part in re.findall(patterns[0], words) for piece in pieces(part, patterns[1:])]

    for piece in pieces(plain(markup), (r"\([^()]*\)\S* ?|\S+ ?", r"\S+ ?", r"[^_/.-]*[_/.-] ?|[^_/.-]+", r". ?")):
        if lines[-1] and width(lines[-1] + piece) > room:
            lines.append("")
        lines[-1] += piece
    joined = "<br>".join(map(text, lines))
    height = len(lines) * size * LINE_SPACING if joined else 0
    return Block(bold(joined) if heavy else joined, max(map(width, lines)), height)


@cache
def font_css() -> str:
    """The font itself, for a file or page to carry."""
    return "".join(
        f"@font-face{{font-family:Arimo;font-weight:{weight};"
        f"src:url(data:font/woff;base64,{base64.b64encode(_font_file(weight).read_bytes()).decode()})}}"
        for weight in FONTS
    )


def _width(words: str, heavy: bool) -> float:
    return sum(_letter_width(letter, heavy) for letter in words)


@cache
def _letter_width(letter: str, heavy: bool) -> float:
    """In ems. Other scripts are drawn in one of the reader's own fonts, so they get ample room."""
    return FOREIGN_LETTER_WIDTH if letter > LAST_MEASURED_LETTER else _font(heavy).getlength(letter) / UNITS


@cache
def _font(heavy: bool) -> Any:
    from PIL import ImageFont

    return ImageFont.truetype(_font_file(700 if heavy else 400), UNITS)


def _font_file(weight: int) -> Path:
    return Path(__file__).with_name("fonts") / FONTS[weight]
