"""What a table or figure is of, in words for its caption and for its file's name."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dashboard_core.spec.tasks import ALL_PREDICTORS, EVERYONE
from dashboard_core.wording.words import label_of, number_words, word

PARTS = {"outcome": "Outcome", "class": "Class", "predictor_set": "Predictors", "cohort": "Cohort", "model": "Model"}
SETTINGS = {"reference": "Against", "reference_set": "Against", "threshold": "Threshold", "weighting": "Estimates"}
CHOICES = {"by": "By", "metric": "Measure", "predictor": "Predictor"}
GO_WITHOUT_SAYING = ("", ALL_PREDICTORS, EVERYONE)
SIGNS = {
    "<=": "at most",
    ">=": "at least",
    "≤": "at most",
    "≥": "at least",
    "<": "below",
    ">": "above",
    "+": "plus",
    "%": "percent",
}
# Excel opens no file whose whole path is longer than 218 characters.
MOST_NAME_BYTES = 120


@dataclass(frozen=True)
class Caption:
    """`task` pairs a label, such as "Outcome", with a name."""

    title: str
    study: str = ""
    task: tuple[tuple[str, str], ...] = ()

    @property
    def about(self) -> str:
        """Such as "Outcome: Stroke. Cohort: Women." """
        return " ".join(f"{label}: {name}." for label, name in self.task)

    @property
    def text(self) -> str:
        return f"{self.title}. {self.about}".strip() if self.title else self.about

    def file_name(self, ending: str, form: str = "") -> str:
        """The longest names give way first, so that every part is there in a name that any system accepts."""
        names = [name for _, name in self.task]
        parts = [part for part in map(_in_a_file_name, [self.title, self.study, *names, form]) if part]
        while len("_".join(parts).encode()) > MOST_NAME_BYTES:
            longest = max(range(len(parts)), key=lambda at: len(parts[at]))
            parts[longest] = parts[longest][:-1].rstrip("-")
        return f"{'_'.join(parts)}.{ending}"


def caption_of(title: str, table: pd.DataFrame, study: str = "", **chosen: Any) -> Caption:
    """Names what all the rows of a long table share, and what was `chosen`. What varies is in the table itself."""
    shared = {column: table[column].dropna().unique() for column in PARTS | SETTINGS if column in table}
    shared |= {name: [chosen[name]] for name in PARTS | CHOICES if chosen.get(name)}
    task: list[tuple[str, str]] = []
    for column, names in shared.items():
        if len(names) == 1 and names[0] not in GO_WITHOUT_SAYING and names[0] not in dict(task).values():
            task.append(((PARTS | SETTINGS | CHOICES)[column], _in_words(column, names[0])))
    named = dict(task)
    if names_its_class(named.get(PARTS["outcome"], ""), named.get(PARTS["class"], "")):
        task.remove((PARTS["class"], named[PARTS["class"]]))
    return Caption(title, study, tuple(task))


def names_its_class(outcome: str, name: str) -> bool:
    """As "Vitamin D < 50 nmol/L" does "below 50". A single word, such as "1", must end the name."""
    whole, part = f"-{_in_a_file_name(outcome)}-", f"-{_in_a_file_name(name)}-"
    return part != "--" and (whole.endswith(part) or (" " in name and part in whole))


def _in_words(column: str, value: Any) -> str:
    if column == "threshold":
        return number_words(column, value)
    return (
        label_of(value) if column in ("model", "reference") else word(value).label if column == "metric" else str(value)
    )


def _in_a_file_name(words: str) -> str:
    for sign, spoken in SIGNS.items():
        words = words.replace(sign, f" {spoken} ")
    return "-".join(re.findall(r"[^\W_]+(?:\.\d+)?", words.lower().replace("'", "")))
