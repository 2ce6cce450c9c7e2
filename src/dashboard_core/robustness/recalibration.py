"""Adapting a frozen model's risks to the cohort of an external validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.model import Adjustment
from dashboard_core.learners.probabilities import log_probabilities
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import RESERVED_NAMES
from dashboard_core.stats.regression import fit_recalibration
from dashboard_core.study.study import Fit, Study

FOLDS = 10
FEWEST_IN_A_CLASS = 10
# A slope outside these comes from risks that rank backwards, barely differ, or separate the classes.
SANE_SLOPES = (0.01, 20)


def recalibrate(
    study: Study, model: str, slope: bool = False, name: str | None = None, **which_task: str | None
) -> Study:
    """The study with one more model: `model` with a new intercept, and with `slope` a new slope too.

    Its held-out risks are cross-fitted. The model kept for scoring is recalibrated on everyone.
    """
    task = study.task(**which_task)
    if task.method != "external":
        raise InputError("Recalibration adapts a model to another cohort. Validate the study on a second file first.")
    fit = study.fit(task, model)
    frozen, tested = fit.model, fit.held_out[0]
    splitter = _splitter(study, task)
    final = _adjustment(tested.probabilities, task.target.observed(tested.rows), slope)
    cross_fitted = np.empty_like(tested.probabilities)
    for split in splitter.folds(tested.rows, FOLDS, "recalibration"):
        train, test = (np.searchsorted(tested.rows, rows) for rows in (split.train, split.test))
        adjustment = _adjustment(tested.probabilities[train], task.target.observed(split.train), slope)
        cross_fitted[test] = adjustment.apply(tested.probabilities[test])
    note = _describe(model, task, final, slope)
    name = name or _unused_name(study.fits_of(task), model, slope, note)
    taken = [each.name for each in study.fits_of(task) if each.recalibrates != model]
    if name in (*taken, *RESERVED_NAMES):
        raise InputError(f'The name "{name}" is taken. Choose another for the recalibrated model.')
    adjusted = replace(frozen, adjustments=(*frozen.adjustments, final), notes=(*frozen.notes, note))
    new = Fit(
        task.key,
        name,
        (replace(tested, probabilities=cross_fitted),),
        fit.candidate and fit.candidate.changed(name=name),
        (replace(fit.developments[-1], model=adjusted),),
        (*fit.notes, note),
        recalibrates=model,
    )
    return replace(study, fits=(*(each for each in study.fits if (each.task, each.name) != (task.key, name)), new))


def _unused_name(fits: Sequence[Fit], model: str, slope: bool, note: str) -> str:
    """The same recalibration made again keeps its name. One of the other kind does not take its place."""
    usual = f"{model_label(model)} (recalibrated)"
    if any(fit.name == usual and fit.recalibrates == model and note not in fit.notes for fit in fits):
        return f"{model_label(model)} (recalibrated, {'with slope' if slope else 'intercept only'})"
    return usual


def _splitter(study: Study, task: Task) -> Splitter:
    counts = task.target.observed(task.rows).people_by_class
    if min(counts) < FEWEST_IN_A_CLASS:
        raise InputError(
            f'Recalibration needs at least {FEWEST_IN_A_CLASS} people in each class, and "'
            f'{task.target.classes[int(np.argmin(counts))]}" has {min(counts)}. Use a larger file.'
        )
    return Splitter(task.target, study.spec.seed)


def _adjustment(probabilities: Floats, observed: Observed, with_slope: bool) -> Adjustment:
    slope, shifts = fit_recalibration(log_probabilities(probabilities), observed.labels, observed.sampling, with_slope)
    if not SANE_SLOPES[0] < slope < SANE_SLOPES[1]:
        raise InputError("These risks give no usable slope in this cohort. Recalibrate the intercept alone.")
    return Adjustment("Recalibration", slope * np.eye(shifts.size), shifts)


def _describe(model: str, task: Task, adjustment: Adjustment, with_slope: bool) -> str:
    classes, slope = task.target.classes, f"{adjustment.matrix[0, 0]:.3f} × " * with_slope
    if len(classes) == 2:
        shift = adjustment.shift[1]
        change = f"new log odds = {slope}old log odds {'-' if shift < 0 else '+'} {abs(shift):.3f}"
    else:
        shifts = ", ".join(
            f"{shift:+.3f} for {name}" for name, shift in zip(classes[1:], adjustment.shift[1:], strict=True)
        )
        change = f"new log odds against {classes[0]} = {slope}old log odds + a shift ({shifts})"
    rows = f"{task.rows.size:,} rows" + ", with weights for censoring" * bool(task.target.follow_up)
    return (
        f"{model_label(model)}, recalibrated on {rows}: {change}. Each row is judged by a "
        f"recalibration fitted without it ({FOLDS} folds), which can move the AUC slightly."
    ) + " Any odds ratios shown are those before the new slope." * (with_slope and not task.target.follow_up)
