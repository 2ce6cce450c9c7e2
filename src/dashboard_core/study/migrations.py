"""Bringing what earlier releases saved up to the present format."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dashboard_core.data.people import MOST_LEVELS_NAMED, identifier_of, people_of
from dashboard_core.learners.model import Model
from dashboard_core.learners.unpenalised import PENALISED
from dashboard_core.stats.sampling import Sampling
from dashboard_core.study.disclosure import FEWEST_PEOPLE_SHOWN, WITHHELD_LEVEL
from dashboard_core.study.study import Fit, Study

SPLIT_BY_ROW = (
    'This study was saved by a version that did not notice that "{}" names people with several rows. One person could '
    "both train and test a model, which flatters it. Train it again."
)
RATIOS_BY_ROW = (
    "Its odds ratios were saved by a version that took rows as independent. Train it again for sound intervals."
)

METHODS = {
    "random_forest": "a probability random forest, with settings compared on forests of 20 trees",
    "boosting": "gradient-boosted decision trees (XGBoost), with rounds chosen by early stopping",
    "neural_net": "a neural network of six dense layers beside a direct linear path, with batch normalisation, "
    "dropout, a ridge penalty, Adam with a decaying rate, weight averaging and early stopping",
}


def from_format_1(study: Study) -> Study:
    """Format 1 did not keep each row's person, each model's method, or what an external validation must withhold."""
    study = replace(study, fits=tuple(map(_with_methods, study.fits)))
    named, column = study.spec.validation.id_column, identifier_of(study.cohort, study.spec.validation)
    if study.provenance:
        rare = rare_in_format_1(fit.model for fit in study.fits if fit.developments)
        study = replace(study, provenance=replace(study.provenance, rare_levels=rare))
    if not (sampling := Sampling.of(len(study.cohort), person=people_of(study.cohort, column))).has_repeats:
        return study
    warnings = [SPLIT_BY_ROW.format(column)] * (not named)
    tasks = tuple(
        replace(
            task,
            target=replace(task.target, sampling=sampling),
            warnings=(*warnings * (task.method in ("holdout", "cv")), *task.warnings),
        )
        for task in study.tasks
    )
    fits = tuple(
        replace(fit, notes=(*fit.notes, RATIOS_BY_ROW))
        if fit.developments and "covariance" in fit.model.parameters
        else fit
        for fit in study.fits
    )
    return replace(study, tasks=tasks, fits=fits)


def _with_methods(fit: Fit) -> Fit:
    def worded(model: Model) -> Model:
        if any("weak penalty" in note for note in model.notes):
            return replace(
                model, method=PENALISED.format("logistic", "the terms that had no finite estimate without one")
            )
        return replace(model, method=METHODS.get(model.algorithm, ""))

    return replace(fit, developments=tuple(replace(each, model=worded(each.model)) for each in fit.developments))


def rare_in_format_1(models: Iterable[Model], trained_on: int = 0) -> dict[str, tuple[str, ...]]:
    """From the levels' shares. Where the number who trained is not known, the rarest is taken to be one person."""
    rare = {}
    for each in (each for model in models for each in model.inputs if len(each.levels) > MOST_LEVELS_NAMED):
        shares = np.array(each.shares)
        counts = np.round(shares * trained_on * (1 - each.missing_share) if trained_on else shares / shares.min())
        levels = (level for level, count in zip(each.levels, counts, strict=True) if count < FEWEST_PEOPLE_SHOWN)
        rare[each.name] = tuple(level for level in levels if not level.startswith(WITHHELD_LEVEL))
    return {name: levels for name, levels in rare.items() if levels}
