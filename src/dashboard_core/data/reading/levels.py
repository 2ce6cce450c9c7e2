"""The levels of a category: one spelling for each answer, in a natural order."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import number_text
from dashboard_core.data.reading.entries import Entries, fold

NUMBER = re.compile(r"((?:(?<![\w.)\]%])(?<![\w%] )-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)")
BELOW = re.compile(r"(<=?|≤|under|below|less than|up to)\s*(?=-?\d)")
ABOVE = re.compile(r"(>=?|≥|over|above|more than)\s*(?=-?\d)")
ROMAN = {numeral: value for value, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), 1)}
NEGATIVE = ("no", "false")
DECIMAL = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")


def natural_order(levels: Iterable[str]) -> list[str]:
    return sorted(levels, key=_sort_key)


def _sort_key(level: str) -> tuple[object, ...]:
    """Numbers by value, with "<30" before "30-50" before ">50"; No before any other word; the rest alphabetically."""
    text = normalize("NFKD", level).casefold().lstrip("[(").strip()
    bound = BELOW.match(text) or ABOVE.match(text)
    side = 0 if not bound else -1 if bound.re is BELOW else 1
    words = text[bound.end() if bound else 0 :]
    last = words.rpartition(" ")[2]
    if last in ROMAN:
        words = words.removesuffix(last) + str(ROMAN[last])
    parts = NUMBER.split(words)
    numbers = [float(part.replace(",", "")) for part in parts[1::2]]
    return (
        text not in NEGATIVE,
        parts[0],
        numbers[:1],
        side,
        list(zip(parts[2::2], [*numbers[1:], 0], strict=False)),
        level,
    )


def _as_number(text: str) -> str:
    """1.0 and 1 are one code."""
    return number_text(float(text)) if DECIMAL.fullmatch(text) else text


class Spellings:
    """Gives each answer one spelling, and keeps to it from one batch to the next. `known` levels come first."""

    def __init__(self, known: Sequence[str] = ()) -> None:
        self.known = set(known)
        self.by_key = {fold(level): level for level in reversed(known)}

    def categorical(self, entries: Entries, order: Sequence[str] = ()) -> tuple[pd.Categorical, int]:
        """The column, and how many spellings were merged into another. Levels not in `order` follow those that are."""
        texts = [normalize("NFC", text) for text in entries.listed(entries.present)]
        uses: Counter[str] = Counter()
        for text, count in zip(texts, entries.counts[entries.present], strict=True):
            uses[text] += int(count)
        # Among codes such as V57, 250.1 and 250.10 are different diagnoses.
        numeric = all(map(DECIMAL.fullmatch, uses))
        commonest_first = sorted(uses, key=lambda text: (-uses[text], text != text.capitalize(), text))
        level_of = {text: self._level(text, numeric) for text in commonest_first}
        found = set(level_of.values())
        listed = [self._find(level) for level in order]
        levels = list(dict.fromkeys([*(level for level in listed if level in found), *natural_order(found)]))
        place = {level: code for code, level in enumerate(levels)}
        codes = np.full(len(entries.texts), -1, np.int32)
        codes[entries.present] = [place[level_of[text]] for text in texts]
        column = pd.Categorical.from_codes(codes[entries.codes], pd.Index(levels, dtype="str"), validate=False)
        return column, len(uses) - len(levels)

    def _find(self, text: str) -> str | None:
        if text in self.known:
            return text
        return self.by_key.get(fold(text)) or self.by_key.get(_as_number(text))

    def _level(self, text: str, numeric: bool) -> str:
        if text in self.known:
            return text
        key = fold(text)
        if key not in self.by_key:
            number = _as_number(text)
            self.by_key[key] = self.by_key.setdefault(number, number) if numeric or number in self.known else text
        return self.by_key[key]
