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
from dashboard_core.tables.rows import cells, from_rows

FEWEST_EVENTS_A_TERM = 3
TESTED_ALONE = "Tested alone: there are too few events, or too rare a level, to adjust for the other predictors."


def box_tidwell(results: Results) -> pd.DataFrame:
    """One numeric predictor at a time, adjusted for the others, in the rows that trained the model kept for scoring."""
    task, lines = results.task, []
    rows = task.training_sets[-1] if task.training_sets[-1].size else task.rows
    event = results.event_view.event(task.target.labels[rows])
    frame = results.study.cohort.frame[list(task.predictors)].take(rows)
    inputs = [describe_input(name, frame[name]) for name in task.predictors]
    design = PlainDesign(inputs, read_inputs(inputs, frame).reshape(len(rows), len(inputs)))
    for index, each in enumerate(inputs):
        known = ~design.missing[:, index]
        values = design.values[known, index]
        if not each.is_category and np.unique(values).size > 2:
            term = _term(event[known], values, design.split(index, known)[0])
            shape = "" if np.isnan(term.p_value) else "Curved" if term.p_value < 0.05 else "No sign of a curve"
            line = {"predictor": each.name, "n": known.sum(), "shift": positive_shift(values), "shape": shape}
            lines.append({**line, **cells(term), "coefficient": term.value, "p_value": term.p_value})
    return from_rows(lines, "predictor shape p_value coefficient lower upper shift n note")


def _term(event: Flags, values: Floats, others: Floats) -> Estimate:
    if min(event.sum(), (~event).sum()) >= FEWEST_EVENTS_A_TERM * others.shape[1]:
        adjusted = box_tidwell_term(
            event, values, others[:, independent_columns(np.column_stack([values, others]))[1:]]
        )
        if not np.isnan(adjusted.value):
            return adjusted
    alone = box_tidwell_term(event, values)
    return replace(alone, note=alone.note or TESTED_ALONE)
