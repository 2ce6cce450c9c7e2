"""How much of a regression's chi-squared does each predictor hold?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.in_use import InUse, models_in_use
from dashboard_core.learners.estimates import columns_of, covariances_of, estimates_of
from dashboard_core.learners.hazards import cause_names
from dashboard_core.learners.model import Model
from dashboard_core.stats.terms import wald_test
from dashboard_core.tables.rows import Row, from_rows

WHOLE, CURVE, TOGETHER = "All its terms", "Its curve", "All together"


def chi_squared(results: Results) -> pd.DataFrame:
    """Wald tests, pooled over a final model's imputations. The shares need not add up to one."""
    rows = [row for each in models_in_use(results) if each.has_intervals for row in _rows(each)]
    table = from_rows(rows, "model cause predictor terms chi_square degrees_of_freedom p_value share note")
    return table.astype({"degrees_of_freedom": "Int64"})


def _rows(used: InUse) -> Iterator[Row]:
    model = used.as_estimated
    lines, columns = estimates_of(model), columns_of(model)
    for cause, estimates, covariance in zip(cause_names(len(lines)), lines, covariances_of(model), strict=True):
        total = _test(estimates, covariance, np.flatnonzero(columns >= 0))
        groups: list[list[Row]] = [
            [
                {"predictor": name, "terms": terms}
                | _test(estimates, covariance, np.flatnonzero(np.isin(columns, own)))
                for terms, own in parts.items()
            ]
            for name, parts in _parts(model).items()
        ]
        groups.sort(key=lambda group: -group[0].get("chi_square", 0))
        for row in (*(row for group in groups for row in group), {"predictor": TOGETHER, "terms": ""} | total):
            share = row.get("chi_square", np.nan) / (total.get("chi_square") or np.nan)
            yield {"model": used.name, "cause": cause, **row, "share": share, "note": row["note"] or used.caveat}


def _parts(model: Model) -> dict[str, dict[str, list[int]]]:
    """Each predictor's columns: all of them, those that bend it, and those of each interaction."""
    assert model.recipe is not None
    found: dict[str, dict[str, list[int]]] = {}
    terms, products = model.recipe.terms, model.recipe.products
    for place, column in enumerate(model.columns.tolist()):
        term = terms[column]
        product = products[column - len(terms)] if term.partner else None
        factors = (terms[product.first], terms[product.second]) if product else (term,)
        for own, other in zip(factors, factors[::-1], strict=True):
            for part in (WHOLE, *[CURVE] * own.curved, *[f"With {other.predictor}"] * bool(product)):
                found.setdefault(own.predictor, {}).setdefault(part, []).append(place)
    return found


def _test(estimates: Floats, covariance: Floats, chosen: Ints) -> Row:
    """A redundant term is fixed at zero. One that separates the outcome has an estimate, but no variance."""
    sound = chosen[covariance.diagonal()[chosen] > 0]
    separates = estimates[np.setdiff1d(chosen, sound)].any()
    note = "Terms that separate the outcome cannot be tested, and are left out." * bool(separates)
    if not sound.size:
        return {"note": note or "Not estimable: other predictors already say the same."}
    return {**wald_test(estimates[sound], covariance[np.ix_(sound, sound)])._asdict(), "note": note}
