"""How far does each predictor move each person's prediction from the average person's?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints, derive_seed
from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import as_levels
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.explain.held_out_people import Mixer, Tested, sample_rows, tested_by
from dashboard_core.explain.interactions import lopsidedness
from dashboard_core.learners.base import VERY_WIDE
from dashboard_core.learners.model import Model
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import Row, from_blocks

PEOPLE_IN_CLOSED_FORM = 300
PEOPLE_BY_SAMPLING = 60
BACKGROUND_PEOPLE = 12
SPARE_COALITIONS = 128
# Sampling makes thousands of predictions for each person, and more for each predictor.
MOST_PREDICTIONS = 180_000
# TreeSHAP walks every tree whole for each person.
MOST_BYTES_READ = 600_000_000
FEWEST_PEOPLE = 15


@dataclass(frozen=True, eq=False)
class Explanation:
    """`values` is people by classes by the task's predictors; a binary outcome has one class, its event."""

    rows: Ints
    values: Floats
    scale: str


def can_explain(fit: Fit) -> bool:
    """The cost of sampling grows with the square of the predictors."""
    return fit.uses_predictor_set and (bool(fit.model.learner.contributions) or len(fit.model.inputs) <= VERY_WIDE)


def explain(results: Results, fit: Fit) -> Explanation:
    """SHAP values for a sample of held-out people, measured from that sample's average prediction."""
    return remembered_for(fit, "shap", lambda: _explain(results, fit))


def _explain(results: Results, fit: Fit) -> Explanation:
    algorithm = fit.model.learner
    exact = algorithm.contributions is not None
    frame, predictors = results.study.cohort.frame, results.task.predictors
    affordable = max(MOST_PREDICTIONS // (_coalitions(predictors) * BACKGROUND_PEOPLE), FEWEST_PEOPLE)
    if exact:
        affordable = max(
            MOST_BYTES_READ // sum(each.nbytes for each in fit.model.parameters.values()), PEOPLE_BY_SAMPLING
        )
    people = min(affordable, PEOPLE_IN_CLOSED_FORM if exact else PEOPLE_BY_SAMPLING)
    parts = tested_by(results, fit, sample_rows(results, people))
    values = np.concatenate(
        [
            closed_form(part.model, frame.iloc[part.rows], predictors) if exact else _by_sampling(results, part)
            for part in parts
        ]
    )
    scale = algorithm.contribution_scale if exact else "risk"
    if scale == "log odds" and values.shape[1] > 1:
        values -= values.mean(axis=1, keepdims=True)  # Only differences between classes' scores mean anything.
    rows = np.concatenate([part.rows for part in parts])
    average = np.average(values, axis=0, weights=results.task.target.observed(rows).weight)
    return Explanation(np.sort(rows), (values - average)[rows.argsort()], scale)


def shap_values(results: Results) -> pd.DataFrame:
    """`value` is the person's own, as text; `number` repeats it if it is one; `standing` ranks it from 0 to 1."""
    blocks = []
    for fit in results.fits:
        if not can_explain(fit):
            continue
        explained = explain(results, fit)
        people = results.study.cohort.frame.iloc[explained.rows]
        described = [_described(people[name]) for name in results.task.predictors]
        for index, view in enumerate(class_views(results.task.target, or_worse=False)):
            held = results.viewing(view).held_out(fit.name)
            shared = {"class": view.name, "model": fit.name, "row": explained.rows + 1, "scale": explained.scale}
            shared["risk"] = held.risks[0][held.rows.searchsorted(explained.rows)]
            blocks += [{**shared, **each, "shap": explained.values[:, index, at]} for at, each in enumerate(described)]
    return from_blocks(blocks, "class model row risk predictor value number standing shap scale")


def closed_form(model: Model, people: pd.DataFrame, predictors: tuple[str, ...]) -> Floats:
    """The learner's contribution of each column, summed over each predictor's columns. Two share a product."""
    contributions = model.learner.contributions
    assert contributions is not None
    matrix, is_product = model.matrix(people), np.array([bool(term.partner) for term in model.terms])
    whole = contributions(model.parameters, matrix)
    if not is_product.any():
        return by_predictor(whole, model, predictors)
    first = contributions(model.parameters, matrix + lopsidedness(model, matrix)) - whole * is_product / 2
    return by_predictor(first, model, predictors) + by_predictor(whole - first, model, predictors, side=-1)


def by_predictor(by_column: Floats, model: Model, predictors: tuple[str, ...], side: int = 0) -> Floats:
    """The last axis, which is the model's columns, summed over each predictor's. A product goes to one `side`."""
    places = {name: place for place, name in enumerate(predictors)}
    sums = np.zeros((*by_column.shape[:-1], len(predictors)))
    np.add.at(sums.T, [places[term.predictors[side]] for term in model.terms], by_column.T)
    return sums


def _by_sampling(results: Results, part: Tested) -> Floats:
    """Kernel SHAP on the risk. Its "values" are donors' places in `pool`, so any kind of column can be swapped."""
    import shap

    frame, predictors, seed = results.study.cohort.frame, results.task.predictors, results.study.spec.seed
    background = np.random.default_rng(derive_seed(seed, "background")).permutation(results.task.rows)
    pool = np.concatenate([part.rows, background[:BACKGROUND_PEOPLE]])
    places = np.arange(pool.size, dtype=float)[:, None].repeat(len(predictors), axis=1)
    mixer = Mixer(part.model, frame.iloc[pool])

    def predict(chosen: Floats) -> Floats:
        donors = chosen.astype(int).T
        return mixer.predict(donors[0], dict(zip(predictors, donors, strict=True)))

    np.random.seed(derive_seed(seed, "coalitions"))  # The library draws from NumPy's global generator.
    explainer = shap.KernelExplainer(predict, places[part.rows.size :])
    coalitions = _coalitions(predictors)
    values = explainer.shap_values(places[: part.rows.size], nsamples=coalitions, l1_reg=False, silent=True)
    by_class = np.transpose(values, (0, 2, 1))
    return by_class[:, 1:] if by_class.shape[1] == 2 else by_class


def _coalitions(predictors: tuple[str, ...]) -> int:
    return 3 * len(predictors) + SPARE_COALITIONS


def _described(values: pd.Series) -> Row:
    levels, is_number = as_levels(values), pd.api.types.is_numeric_dtype(values)
    codes = pd.Series(levels.codes).where(levels.codes >= 0)
    ranks = codes.rank() if is_number else codes.rank(method="dense")
    return {
        "predictor": values.name,
        "value": np.array([*levels.categories, "missing"])[levels.codes],
        "number": values.to_numpy() if is_number else np.nan,
        "standing": ((ranks - ranks.min()) / (ranks.max() - ranks.min() or 1)).to_numpy(),
    }
