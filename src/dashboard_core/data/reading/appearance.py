"""How a sheet of an xlsx file looks: which rows are hidden, and which numbers show as percentages or padded codes.

The library that reads the cells reports neither, and one that does takes ten times as long over a large sheet.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from xml.etree.ElementTree import Element, fromstring

PERCENT = "%"
BUILT_IN = {"9": "0%", "10": "0.00%"}
LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].')
PADDED = re.compile(r"0[0 -]*0")
HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')


@dataclass(frozen=True)
class Appearance:
    """Positions count from 0. `formats` gives `PERCENT` or a pattern such as 000-0000, by column and then row."""

    hidden_rows: frozenset[int] = frozenset()
    formats: Mapping[int, Mapping[int, str]] = field(default_factory=dict)
    may_have_merges: bool = True


def appearance_of(archive: zipfile.ZipFile, sheet: str) -> Appearance:
    book = next((path for _, kind, path in _links(archive, "") if kind == "officeDocument"), "")
    if not book.endswith(".xml"):
        return Appearance()
    links = list(_links(archive, book))
    sheets = {each.get("name"): each.attrib for each in _part(archive, book).iterfind(".//{*}sheet")}
    identities = [value for key, value in sheets.get(sheet, {}).items() if key.endswith("}id")]
    cells = b"".join(archive.read(path) for link, _, path in links if link in identities)
    styles = next((_styles(_part(archive, path)) for _, kind, path in links if kind == "styles"), {})
    formats: dict[int, dict[int, str]] = {}
    if styles:
        styled = rb'c (?=[^>]*?\bs="(%b)")[^>]*?\br="([A-Z]+)(\d+)"' % b"|".join(styles)
        for style, letters, row in re.findall(styled, cells):
            formats.setdefault(column_number(letters) - 1, {})[int(row) - 1] = styles[style]
    hidden = HIDDEN_ROW.findall(cells) if b'hidden="1' in cells or b'hidden="t' in cells else []
    return Appearance(frozenset(int(row) - 1 for row in hidden), formats, b"mergeCell" in cells)


@cache
def column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)


def padded(number: int, pattern: str) -> str:
    """1234 as 000-1234. Digits beyond the pattern go in front."""
    places = pattern.count("0")
    digits = str(number).zfill(places)
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def _part(archive: zipfile.ZipFile, path: str) -> Element:
    return fromstring(archive.read(path))


def _links(archive: zipfile.ZipFile, path: str) -> Iterator[tuple[str, str, str]]:
    """The identity, kind and path of each part that a part points to."""
    folder, name = posixpath.split(path)
    names = {each.replace("\\", "/").lower(): each for each in archive.namelist()}
    if listing := names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower()):
        for link in _part(archive, listing):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            if found := names.get(target.lower()):
                yield link.get("Id", ""), posixpath.basename(link.get("Type", "")), found


def _styles(styles: Element) -> dict[bytes, str]:
    codes = BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("*/{*}numFmt")}
    found = {}
    for place, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId", ""), "").partition(";")[0]
        if PERCENT in LITERAL.sub("", code):
            found[b"%d" % place] = PERCENT
        elif PADDED.fullmatch(pattern := re.sub(r'["\\]', "", code)):
            found[b"%d" % place] = pattern
    return found
