"""Telling one design from another, and one study from the next in a list."""

import hashlib

import numpy as np

from dashboard_core.evaluation.results import Results
from dashboard_core.learners import model_label
from dashboard_core.study.study import Study
from dashboard_core.tables.extraordinary import open_doubt
from dashboard_core.tables.performance import performance
from dashboard_core.training.reuse import fit_keys


def design_digest(study: Study) -> str:
    """The same for designs that differ only in names, since those give the same results."""
    if study.record.design:
        return study.record.design
    digest = hashlib.sha256(repr(sorted(study.spec.risk_columns)).encode())
    if study.provenance:
        digest.update(np.concatenate([fit.held_out[0].probabilities.ravel() for fit in study.fits]).tobytes())
    else:
        digest.update(repr(sorted(fit_keys(study).values())).encode())
    for task in study.tasks:
        digest.update(task.target.observed(task.rows).digest + task.rows.tobytes())
    return digest.hexdigest()[:16]


def best_result(study: Study) -> str:
    """Of the first task that has a model, such as "Lasso, AUC 0.812"."""
    for task in filter(study.fits_of, study.tasks):
        results = Results.of(study, task)
        for best in performance(results, ["auc"]).dropna(subset="estimate").nlargest(1, "estimate").itertuples():
            remarks = [" in the first task"] * (len(study.tasks) > 1) + [", in doubt"] * bool(open_doubt(results))
            return "".join([f"{model_label(best.model)}, AUC {best.estimate:.3f}", *remarks])
    return ""
