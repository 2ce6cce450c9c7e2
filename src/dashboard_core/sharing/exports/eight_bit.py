"""A network with its weights in 8 bits, and what that costs on held-out people."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Array, Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.model import Model
from dashboard_core.learners.networks.architecture import NOT_PENALISED
from dashboard_core.scoring.choosing import Models, opened
from dashboard_core.study.study import Study
from dashboard_core.tables.performance import performance

LARGEST = 127
MEASURES = ("auc", "brier", "log_loss", "accuracy")


def in_eight_bits(weights: Floats) -> tuple[Array, np.float32]:
    """Whole numbers, and the one scale that they share."""
    scale = np.float32(np.abs(weights).max() / LARGEST or 1)
    return np.round(weights / scale).astype(np.int8), scale


def has_eight_bit_form(model: Model) -> bool:
    return model.learner.family == "network"


def require_network(model: Model, name: str) -> None:
    if not has_eight_bit_form(model):
        raise InputError(f'"{name}" is not a network, so it has no 8-bit form.')


def rounded(model: Model) -> Model:
    """It gives the risks of the 8-bit graph."""
    weights = {
        name: np.multiply(*in_eight_bits(values), dtype=float)
        for name, values in model.parameters.items()
        if not name.endswith(NOT_PENALISED)
    }
    return replace(model, parameters=model.parameters | weights)


def eight_bit_loss(models: Models, model: str, **task: str | None) -> pd.DataFrame:
    """Each measure on held-out people, in full and in 8 bits. Every fold's own network is rounded and tested."""
    if not isinstance(study := opened(models), Study):
        raise InputError("The loss is measured on held-out people, whom a model file leaves out. Give the study.")
    own = study.task(**task)
    fit = study.fit(own, study.tested_as(own, model))
    require_network(fit.model, model)
    held_out, changes = [], []
    for repeat, before in enumerate(fit.held_out):
        after = before.probabilities.copy()
        for split, development in zip(own.splits, fit.developments, strict=False):
            if split.repeat == repeat:
                is_tested = np.isin(before.rows, split.test)
                people = study.cohort.frame.take(before.rows[is_tested])
                after[is_tested] = rounded(development.model).predict(people)
        held_out.append(replace(before, probabilities=after))
        changes.append(np.abs(after - before.probabilities).max())

    def measured(source: Study) -> pd.Series:
        table = performance(Results.of(source, own, [fit.name]), MEASURES)
        return table.set_index("metric")["estimate"]

    full, small = measured(study), measured(replace(study, fits=(replace(fit, held_out=tuple(held_out)),)))
    table = pd.DataFrame({"full": full, "eight_bit": small, "difference": small - full}).dropna()
    table.loc["largest_change_in_a_risk", "difference"] = max(changes)
    return table.rename_axis("metric").reset_index()
