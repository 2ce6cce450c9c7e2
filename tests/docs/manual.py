"""The manual's pages and their blocks of code."""

import re
from pathlib import Path
from typing import NamedTuple

from dashboard_core.files import project_root

ROOT = project_root()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    page: str
    language: str
    code: str


def text_of(page: str | Path) -> str:
    return (ROOT / "docs" / f"{page}.md" if isinstance(page, str) else page).read_text(encoding="utf-8")


def prose_of(page: str | Path) -> str:
    return FENCED.sub("", text_of(page))


def names_in(*pages: str) -> set[str]:
    """Every word that is set as code."""
    code = [part for page in pages for part in re.findall(r"`([^`]+)`", prose_of(page))]
    code += [block.code for block in BLOCKS if block.page in pages]
    return set(re.findall(r"[\w-]+", " ".join(code)))


def never_shown(guide: str, seen: str) -> list[str]:
    """The labels in bold and the figures of a guide's numbered steps that are not in what a reader has seen."""
    steps = " ".join(re.findall(r"^## \d\. (.*?)(?=^## |\Z)", text_of(guide), re.DOTALL | re.MULTILINE))
    steps, seen = (" ".join(each.split()) for each in (re.sub(r"`.*?`|\]\(.*?\)", "", steps), seen))
    labels = [label for bold in re.findall(r"\*\*(.+?)\*\*", steps) for label in bold.split(" > ")]
    figures, shown = ({*re.findall(r"\d+(?:[,.]\d+)*%?", each)} for each in (steps, seen))
    assert labels and figures
    return [label for label in labels if label not in seen] + sorted(figures - shown)


BLOCKS = [Block(page.stem, *found) for page in PAGES for found in FENCED.findall(text_of(page))]
