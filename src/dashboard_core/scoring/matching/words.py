"""What a matching does to a file, in words."""

from dashboard_core.data.prepare import in_words
from dashboard_core.phrases import quoted
from dashboard_core.scoring.matching.answers import pairs_in_words
from dashboard_core.scoring.matching.file import SecondFile

REPEATS = {
    "drop": "Rows that repeat an earlier one were left out.",
    "keep": "Rows that repeat an earlier one were kept.",
}


def matching_in_words(file: SecondFile) -> list[str]:
    matching, lines = file.matching, []
    if matching.reading.missing:
        lines.append(f"{quoted(matching.reading.missing)} meant missing in every column.")
    for name, match in matching.columns.items():
        if name not in file.needs.expected:
            continue
        if match.header:
            lines.append(f'{name} was read from "{match.header}".')
        if match.levels:
            lines.append(f"In {name}, {pairs_in_words(match.levels)}.")
        if match.accepted:
            lines.append(f"{name} was accepted as it is.")
    return [*lines, *map(in_words, file.own_steps), *([REPEATS[matching.repeats]] if matching.repeats else [])]
