"""How much worse do held-out predictions get when one predictor is shuffled?"""

import math

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints, derive_seed
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.held_out_people import Mixer, Tested, sample_rows, tested_by
from dashboard_core.learners.base import VERY_WIDE
from dashboard_core.stats.classes import log_losses
from dashboard_core.stats.estimate import Estimate
from dashboard_core.study.study import Fit

MOST_PEOPLE = 5_000
ENOUGH_PREDICTIONS, MOST_SHUFFLES = 2_500, 5


def permutation_importance(results: Results, fit: Fit) -> dict[str, Estimate]:
    """The rise in log loss for each original predictor. Small test sets are shuffled more often."""
    rows, predictors = sample_rows(results, MOST_PEOPLE), results.task.predictors
    shuffles = min(math.ceil(ENOUGH_PREDICTIONS / rows.size), MOST_SHUFFLES, math.ceil(VERY_WIDE / len(predictors)))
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
    """People by the predictors that the model uses. Someone who is dealt their own value needs no new prediction."""
    people, labels, donors = frame.iloc[part.rows], labels[part.rows], part.rows.searchsorted(shuffled)
    mixer, own = Mixer(part.model, people), np.arange(shuffled.size) % part.rows.size
    before, rises = log_losses(labels, mixer.predict(own[: part.rows.size], {})), {}
    for name in mixer.used:
        values = pd.factorize(people[name])[0]
        if (changed := np.flatnonzero(values[own] != values[donors])).size:
            after = log_losses(labels[own[changed]], mixer.predict(own[changed], {name: donors[changed]}))
            rises[name] = np.bincount(own[changed], after - before[own[changed]], part.rows.size)
    return pd.DataFrame(rises, index=part.rows) * part.rows.size / shuffled.size
