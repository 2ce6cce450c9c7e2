"""Which of a study's names a second file's name may stand for. These only ever suggest."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from dashboard_core.data.reading.levels import natural_order

MISSING = ""
SYNONYMS = (
    {"yes", "y", "true", "t", "positive", "pos", "present", "checked", "ja", "oui", "si", "sí"},
    {"no", "n", "false", "f", "negative", "neg", "absent", "unchecked", "nein", "non"},
    {"male", "m", "man", "men", "boy"},
    {"female", "f", "w", "woman", "women", "girl"},
)
NOT_KNOWN = re.compile(
    r"unk(nown)?|missing|refused|declined|(not|don t|do not) (known?|recorded|stated|done|asked|available|measured)"
)
NEGATED = re.compile(r"\b(non|not|no|never|without) \w+")
NUMERALS = re.compile(r"\d+|[<>≤≥+]|\b[ivx]+\b|(?<= )[a-z]$")
ALIKE = 0.8
MOST_COMPARED = 50


def plain_name(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def likely_headers(name: str, spare: Sequence[str]) -> list[str]:
    """The likeliest first: those that share most words with the name, or are spelt nearly the same."""

    def likeness(header: str) -> float:
        ours, theirs = _words(name).split(), _words(header).split()
        shared = [word for word in ours if word in theirs and len(word) > 2]
        return max(ALIKE * bool(shared), SequenceMatcher(None, "".join(ours), "".join(theirs)).ratio())

    return sorted((header for header in spare if likeness(header) >= ALIKE), key=likeness, reverse=True)


def likely_levels(unmatched: Sequence[str], found: Collection[str], known: Sequence[str]) -> dict[str, str]:
    """For each level that reads like just one of the study's, that one. Levels that the file lacks come first."""
    lacking = [level for level in known if level not in found]
    likely = {}
    for level in unmatched[:MOST_COMPARED]:
        for among in (lacking, known):
            if len(alike := [each for each in among if _reads_like(level, each, found, known)]) == 1:
                likely[level] = alike[0]
                break
        else:
            if NOT_KNOWN.fullmatch(_words(level)):
                likely[level] = MISSING
    return likely


def pairings(found: Collection[str], known: Sequence[str]) -> list[dict[str, str]]:
    """Where two sets of codes are the same size: in order, and for two codes the other way round too."""
    if len(found) != len(known):
        return []
    theirs, ours = natural_order(found), natural_order(known)
    return [dict(zip(theirs, order, strict=True)) for order in ([ours, ours[::-1]] if len(ours) == 2 else [ours])]


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[<>=≤≥+]", text.casefold()))


def _reads_like(level: str, other: str, found: Collection[str], known: Collection[str]) -> bool:
    theirs, ours = _words(level), _words(other)
    # 1 means yes only beside 0. Beside 2, it may mean either.
    theirs, ours = (
        {"1": "yes", "0": "no"}.get(text, text) if "2" not in among else text
        for text, among in ((theirs, found), (ours, known))
    )
    if any({theirs, ours} <= group for group in SYNONYMS):
        return True
    if not (theirs and ours) or NUMERALS.findall(theirs) != NUMERALS.findall(ours):
        return False
    if NOT_KNOWN.fullmatch(theirs) or NOT_KNOWN.fullmatch(ours):
        return bool(NOT_KNOWN.fullmatch(theirs) and NOT_KNOWN.fullmatch(ours))
    short, long = sorted((theirs, ours), key=len)
    if f" {short} " in f" {NEGATED.sub('', long)} " or long.startswith(short):
        return True
    is_opposite = bool(NEGATED.search(theirs)) != bool(NEGATED.search(ours)) or long.endswith(short)
    return not is_opposite and SequenceMatcher(None, theirs, ours).ratio() >= ALIKE
