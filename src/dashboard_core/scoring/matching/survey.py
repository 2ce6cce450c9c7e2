"""A second file's rows together with what they are wanted for, which decides what is worth asking."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.cohort import as_levels
from dashboard_core.data.prepare import replay
from dashboard_core.phrases import counted
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.matching.file import Matched, SecondFile

FEW_ROWS, FEW_SHARE = 3, 0.01
FEWEST_COMPARED = 20
MOST_RISKS_TRIED = 50_000


@dataclass(frozen=True, eq=False)
class Use:
    """`risks` gives people by risks, from prepared rows. A list has one risk each, and a `threshold`.

    `deciding` columns settle someone's outcome or whether they are included, so every cell of them matters. Where the
    result `notes_each_line`, an odd cell spoils only its own line, which says so.
    """

    risks: Callable[[pd.DataFrame], Floats]
    threshold: float | None = None
    outcomes: frozenset[str] = frozenset()
    deciding: frozenset[str] = frozenset()
    notes_each_line: bool = False


@dataclass(frozen=True, eq=False)
class Survey:
    file: SecondFile
    matched: Matched
    use: Use

    def summary(self, name: str) -> Input:
        return self.file.needs.expected[name].summary

    def is_few(self, rows: int) -> bool:
        return rows <= max(FEW_ROWS, FEW_SHARE * len(self.matched))

    def rows_in_words(self, rows: int) -> str:
        share = rows / len(self.matched)
        if share > 1 - FEW_SHARE:
            return "every row" if share == 1 else "nearly every row"
        return counted(rows, "row") + (f" ({share:.0%})" if share > FEW_SHARE else "")

    def may_need_matching(self, name: str) -> bool:
        """A quick look that clears most columns: measurements that were all read, and worded levels that are known."""
        summary = self.summary(name)
        if summary.is_category:
            is_coded = any(level.lstrip("-").isdecimal() for level in summary.levels[:1])
            return is_coded or len(self.matched.frame[name].cat.categories) > len(summary.levels)
        return bool(summary.levels) or bool(self.matched.unreadable[name].any())

    def levels_of(self, name: str) -> pd.Series:
        """A category, or else a number's codes if it had only a few, with the words that stood in place of any."""
        summary, values = self.summary(name), self.matched.frame[name]
        if summary.is_category:
            return values
        levels = pd.Series(as_levels(values if summary.levels else values * np.nan), values.index)
        words = self.matched.unreadable[name].to_numpy() & ~self.matched.ragged
        if not words.any() or (self.use.notes_each_line and self.is_few(words.sum()) and not words.all()):
            return levels
        return levels.astype("str").mask(words, self.file.as_written(name)[values.index].astype("str"))

    def could_move_a_risk(self, name: str, rows: Flags) -> bool:
        """A model may give the column no weight."""
        risks = self._tried(name, rows, MOST_RISKS_TRIED // 10)
        return not np.allclose(risks, risks[0], rtol=1e-9, atol=0)

    def could_change_the_list(self, name: str, rows: Flags) -> bool:
        if self.use.threshold is None:
            return False
        invited = self._tried(name, rows, MOST_RISKS_TRIED) >= self.use.threshold
        return invited.shape[1] < rows.sum() or bool((invited != invited[0]).any())

    def _tried(self, name: str, rows: Flags, most: int) -> Floats:
        """The risks of these people as they stand, then with each level that the column could be given."""
        summary = self.summary(name)
        numbers = [float(level) for level in summary.levels if not summary.is_category] or [summary.low, summary.high]
        others = summary.levels if summary.is_category else numbers
        people = self.matched.frame[rows].head(max(most // (len(others) + 1), 1))
        trials = people.take(np.tile(np.arange(len(people)), len(others) + 1)).reset_index(drop=True)
        trials.loc[len(people) :, name] = np.repeat(others, len(people))
        return self.use.risks(replay(self.file.steps, trials)).reshape(len(others) + 1, len(people), -1)
