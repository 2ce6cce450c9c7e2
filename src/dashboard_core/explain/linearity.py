"""Which predictors break the straight line that a plain logistic regression assumes?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.linear import independent_columns
from dashboard_core.recipes.impute import PlainDesign
from dashboard_core.recipes.inputs import describe_input, read_inputs
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.linearity import box_tidwell as box_tidwell_term, positive_shift
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.rows import cells, from_rows

FEWEST_EVENTS_A_TERM = 3
TESTED_ALONE = "Tested alone: there are too few events, or too rare a level, to adjust for the other predictors."


def box_tidwell(results: Results) -> pd.DataFrame:
    """One numeric predictor at a time, adjusted for the others, in the rows that trained the model kept for scoring."""
    task, lines = results.task, []
    rows, observed = task.model_rows, task.target.observed(task.model_rows)
    event, sampling = results.event_view.event(observed.labels), observed.sampling
    frame = results.study.cohort.frame[list(task.predictors)].take(rows)
    inputs = [describe_input(name, frame[name], sampling) for name in task.predictors]
    design = PlainDesign(inputs, read_inputs(inputs, frame).reshape(len(rows), len(inputs)))
    for index, each in enumerate(inputs):
        known = ~design.missing[:, index]
        values = design.values[known, index]
        if not each.is_category and np.unique(values).size > 2:
            term = _term(event[known], values, sampling.take(known), design.split(index, known)[0])
            shape = "" if np.isnan(term.p_value) else "Curved" if term.p_value < 0.05 else "No sign of a curve"
            line = {"predictor": each.name, "n": known.sum(), "shift": positive_shift(values), "shape": shape}
            line["people"] = sampling.take(known).people
            lines.append({**line, **cells(term), "coefficient": term.value, "p_value": term.p_value})
    return from_rows(lines, "predictor shape p_value coefficient lower upper shift n note people")


def _term(event: Flags, values: Floats, sampling: Sampling, others: Floats) -> Estimate:
    if min(sampling.count(event), sampling.count(~event)) >= FEWEST_EVENTS_A_TERM * others.shape[1]:
        adjusted = box_tidwell_term(
            event, values, sampling, others[:, independent_columns(np.column_stack([values, others]))[1:]]
        )
        if not np.isnan(adjusted.value):
            return adjusted
    alone = box_tidwell_term(event, values, sampling)
    return replace(alone, note=alone.note or TESTED_ALONE)
