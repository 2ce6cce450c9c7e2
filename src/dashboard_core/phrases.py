"""Counts and lists, as messages and reports word them."""

import os
import shlex
from collections.abc import Iterable, Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 model" or "4,968 people"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(names: Sequence[str], most: int | None = None) -> str:
    """Each name in quotes, with a count of any past the first `most`."""
    shown = names[:most]
    more = len(names) - len(shown)
    return ", ".join(f'"{name}"' for name in shown) + (f" and {more:,} more" if more else "")


def as_typed(*words: str) -> str:
    """Words of a command, to be copied to the prompt. Windows' Command Prompt knows only double quotes."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(word if shlex.quote(word) == word else '"' + word.replace('"', '""') + '"' for word in words)


def listed(words: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} and {last}" if first else last
