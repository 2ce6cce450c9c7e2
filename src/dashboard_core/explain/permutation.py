"""How much worse do held-out predictions get when one predictor is shuffled?"""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.held_out_people import Tested, mixed_people, sample_rows, tested_by
from dashboard_core.learners.model import ROWS_AT_ONCE
from dashboard_core.stats.classes import log_losses
from dashboard_core.stats.estimate import Estimate
from dashboard_core.study.study import Fit

MOST_PEOPLE = 5_000
MOST_SHUFFLES = 5


def permutation_importance(results: Results, fit: Fit) -> dict[str, Estimate]:
    """The rise in log loss for each original predictor. Small test sets are shuffled more often."""
    rows, predictors = sample_rows(results, MOST_PEOPLE), results.task.predictors
    shuffles = min(MOST_PEOPLE // rows.size, MOST_SHUFFLES)
    random = np.random.default_rng(derive_seed(results.study.spec.seed, "permutation"))
    frame, labels = results.study.cohort.frame, results.task.target.labels
    parts = tested_by(results, fit, rows)
    rises = [_rises(part, frame, labels, _donors(results, part.rows, shuffles, random)) for part in parts]
    by_row = pd.concat(rises).reindex(columns=list(predictors)).fillna(0)
    sampling = results.task.target.observed(np.concatenate([part.rows for part in parts])).sampling
    widening = results.all_classes(fit.name).paired_widening
    return {
        name: sampling.mean(rise.to_numpy()).estimate(widening) if rise.any() else Estimate(0.0)
        for name, rise in by_row.items()
    }


def _donors(results: Results, rows: Ints, shuffles: int, random: np.random.Generator) -> Ints:
    """With weights, values are drawn as often as the population has them."""
    if (sampling := results.task.target.observed(rows).sampling.enrolled).is_weighted:
        return random.choice(rows, rows.size * shuffles, p=sampling.weight / rows.size)
    return np.concatenate([random.permutation(rows) for _ in range(shuffles)])


def _rises(part: Tested, frame: pd.DataFrame, labels: Ints, shuffled: Ints) -> pd.DataFrame:
    """People by predictors. Several predictors' shuffles go through the model in one batch."""
    names, own = [each.name for each in part.model.inputs], np.resize(part.rows, shuffled.size)
    before = log_losses(labels[part.rows], part.model.predict(frame.iloc[part.rows]))
    step = max(ROWS_AT_ONCE // shuffled.size, 1)
    after: list[Floats] = []
    for start in range(0, len(names), step):
        batch = names[start : start + step]
        donors = {name: np.concatenate([shuffled if name == each else own for each in batch]) for name in names}
        losses = log_losses(np.tile(labels[own], len(batch)), part.model.predict(mixed_people(frame, donors)))
        after.extend((losses.reshape(len(batch), -1, part.rows.size) - before).mean(axis=1))
    return pd.DataFrame(np.transpose(after), columns=names)
