"""How do the people being scored differ from those that the model was trained on?"""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels
from dashboard_core.data.read import Source
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.choosing import Models, choose_model
from dashboard_core.scoring.flaws import FAR, UNREADABLE, UNSEEN
from dashboard_core.scoring.matching.file import SecondFile
from dashboard_core.scoring.matching.opening import Chosen
from dashboard_core.scoring.risks import Scored, file_to_score, predictors_of, score_rows
from dashboard_core.spec import Matching
from dashboard_core.stats.groups import category_smd, number_smd
from dashboard_core.study.model_file import NamedModel
from dashboard_core.tables.rows import Row, from_rows
from dashboard_core.wording.words import number_words

MOST_UNSEEN_LISTED = 5
PROBLEMS = {
    UNREADABLE: ("Could not be read", "Filled in"),
    UNSEEN: ("Level not seen in training", "Filled in"),
    FAR: ("Far outside the training range", "Used as it is"),
}


def case_mix(
    models: Models,
    source: Source,
    model: str,
    *,
    columns: Mapping[str, str] | None = None,
    matching: Chosen = "none",
    **task: str | None,
) -> pd.DataFrame:
    """How the people in a file or a frame differ from those who trained a model. The arguments are those of `score`.

    It asks nothing about levels or units, since it is a way to look at them.
    """
    named = choose_model(models, model, **task)
    return case_mix_of(named, file_to_score([named], source, matching, Matching.of_headers(columns or {})))


def case_mix_of(named: NamedModel, file: SecondFile) -> pd.DataFrame:
    return mix_of(score_rows([named], file, file.whole()))


def mix_of(scored: Scored) -> pd.DataFrame:
    """The largest standardised difference first. A category is described by the level whose share moved most."""
    rows = []
    for predictor in predictors_of(scored.models):
        values = predictor.read(scored.people[predictor.name])
        known = values[~np.isnan(values)]
        row: Row = {"predictor": predictor.name, "training": "", "new": "", "smd": math.nan}
        if known.size and predictor.missing_share < 1:
            row |= (_compare_levels if predictor.is_category else _compare_numbers)(predictor, known)
        rows.append(row | {"missing_in_training": predictor.missing_share, "missing_new": 1 - known.size / values.size})
    table = from_rows(rows, "predictor training new smd missing_in_training missing_new")
    return table.sort_values("smd", ascending=False, kind="stable", ignore_index=True)


def _compare_numbers(predictor: Input, known: Floats) -> Row:
    def described(mean: float, sd: float) -> str:
        return f"mean {number_words('mean', mean)}, SD {number_words('mean', sd)}"

    mean, sd = float(known.mean()), float(known.std())
    smd = number_smd([(mean, sd**2), (predictor.mean, predictor.sd**2)])
    return {"training": described(predictor.mean, predictor.sd), "new": described(mean, sd), "smd": smd}


def _compare_levels(predictor: Input, known: Floats) -> Row:
    before = np.array(predictor.shares)
    after = np.bincount(known.astype(int), minlength=before.size) / known.size
    moved = int(np.round(np.abs(after - before), 12).argmax())
    level = predictor.levels[moved]
    return {
        "training": f"{before[moved]:.0%} {level}",
        "new": f"{after[moved]:.0%} {level}",
        "smd": category_smd(np.array([before, after])),
    }


def problems_of(scored: Scored) -> pd.DataFrame:
    """A row for each predictor and kind of flaw that occurs."""
    rows = [
        {"predictor": each.name, "problem": problem, "records": count, "treatment": treatment}
        | {"detail": _detail(each, flaw, scored.people[each.name])}
        for each in predictors_of(scored.models)
        for flaw, (problem, treatment) in PROBLEMS.items()
        if (count := scored.flaws[flaw][each.name])
    ]
    return from_rows(rows, "predictor problem records treatment detail")


def _detail(predictor: Input, flaw: str, values: pd.Series) -> str:
    if flaw == UNSEEN:
        counts = pd.Series(as_levels(values)).value_counts()
        unseen = [f'"{level}"' for level, count in counts.items() if count and level not in predictor.levels]
        more = len(unseen) - MOST_UNSEEN_LISTED
        return ", ".join(unseen[:MOST_UNSEEN_LISTED]) + (f" and {more:,} more" if more > 0 else "")
    if flaw == FAR:
        ranges = (values.min(), values.max(), predictor.low, predictor.high)
        return "{} to {} here; {} to {} in training".format(*(number_words("mean", each) for each in ranges))
    return ""
