import pytest

from dashboard_core.phrases import counted
from dashboard_ui.widgets.text import duration, literal


def test_markdown_is_escaped():
    assert literal("![x](y) $1$") == r"\!\[x\]\(y\) \$1\$"


def test_new_lines_cannot_start_a_block():
    assert literal("a\n\n    b") == "a b"


def test_counts_agree_with_their_nouns():
    assert [counted(1, "row"), counted(1200, "person", "people")] == ["1 row", "1,200 people"]


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(2, "a few seconds"), (13, "about 15 seconds"), (58, "about 1 minute"), (7000, "about 2 hours")],
)
def test_durations_are_rounded(seconds, words):
    assert duration(seconds) == words
