"""Users' text, made safe for the places where Streamlit reads Markdown."""

import re
import string

from dashboard_core.phrases import counted

# An underscore inside a word means nothing to Markdown, and screen readers would read its escape aloud.
_PUNCTUATION = re.compile(rf"(?!(?<=[^\W_])_[^\W_])[{re.escape(string.punctuation)}]")
# Streamlit finds emoji codes, icons, arrows and bare addresses after it has undone the escapes, so these are
# broken up with an empty span, which leaves the text exact when it is copied.
_FOUND_AFTER_ESCAPES = re.compile(r"(?<=:)(?=\S)|(?<=[-<>~])(?=[-=>])|(?<=www)(?=\.)|(?<=@)(?=\S)", re.IGNORECASE)
_EMPTY_SPAN = ":small[]"


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line: no link, image, formula, colour or emoji comes of it."""
    one_line = " ".join(str(text).split())
    return _EMPTY_SPAN.join(_PUNCTUATION.sub(r"\\\g<0>", part) for part in _FOUND_AFTER_ESCAPES.split(one_line))


def duration(seconds: float) -> str:
    """An estimate, rounded so that it claims no precision."""
    if seconds < 5:
        return "a few seconds"
    if seconds < 55:
        return f"about {round(seconds / 5) * 5} seconds"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"
