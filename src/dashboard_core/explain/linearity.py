"""Which predictors break the straight line that a plain logistic regression assumes?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.linear import independent_columns
from dashboard_core.recipes.impute import PlainDesign
from dashboard_core.recipes.inputs import describe_inputs, read_inputs
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.held_out import one_class_reason
from dashboard_core.stats.linearity import box_tidwell as box_tidwell_term, positive_shift
from dashboard_core.stats.regression import fit_regression, with_intercept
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
    inputs = describe_inputs(frame[list(task.predictors)], sampling)
    design = PlainDesign(inputs, read_inputs(inputs, frame))
    informative, start = _informative(event, design), None
    for index, each in enumerate(inputs):
        known = ~design.missing[:, index]
        values = design.values[known, index]
        if each.is_category or np.unique(values).size < 3:
            continue
        term, part, terms = Estimate(), sampling.take(known), np.count_nonzero(design.sources != index)
        if min(part.count(event[known]), part.count(~event[known])) >= FEWEST_EVENTS_A_TERM * terms:
            start = _straight_log_odds(event, sampling, design, informative) if start is None else start
            term = _adjusted(event, sampling, design, index, known & informative, start)
        if np.isnan(term.value):
            alone = box_tidwell_term(event[known], values, part)
            term = replace(alone, note=alone.note or TESTED_ALONE)
        shape = "" if np.isnan(term.p_value) else "Curved" if term.p_value < 0.05 else "No sign of a curve"
        line = {"predictor": each.name, "n": known.sum(), "shift": positive_shift(values), "shape": shape}
        lines.append({**line, **cells(term), "coefficient": term.value, "p_value": term.p_value, "people": part.people})
    return from_rows(lines, "predictor shape p_value coefficient lower upper shift n note people")


def _informative(event: Flags, design: PlainDesign) -> Flags:
    """A level whose people all have one outcome is fitted exactly, so they say nothing of any curve.

    Left in, they send its coefficient off to infinity, one slow step at a time.
    """
    kept = np.ones(event.size, dtype=bool)
    for index, each in enumerate(design.inputs):
        if each.is_category or each.is_binary:
            for column in design.matrix.T[design.sources == index]:
                high = column == column.max()
                for level in (high, ~high):
                    kept &= ~level | (0 < np.count_nonzero(event & level) < np.count_nonzero(level))
    return kept


def _straight_log_odds(event: Flags, sampling: Sampling, design: PlainDesign, rows: Flags) -> Floats:
    """Every test starts from this one fit with no curve, and so needs few steps."""
    log_odds = np.zeros(event.size)
    if not one_class_reason(event[rows]):
        matrix = design.matrix[rows]
        matrix = with_intercept(matrix[:, independent_columns(matrix)])
        log_odds[rows] = (
            matrix @ fit_regression(matrix, event[rows], sampling.take(rows), tolerance=1).coefficients[:, 1]
        )
    return log_odds


def _adjusted(
    event: Flags, sampling: Sampling, design: PlainDesign, index: int, rows: Flags, start: Floats
) -> Estimate:
    if one_class_reason(event[rows]):
        return Estimate()
    values, others = design.values[rows, index], design.split(index, rows)[0]
    others = others[:, independent_columns(np.column_stack([values, others]))[1:]]
    shift = positive_shift(design.values[~design.missing[:, index], index])
    return box_tidwell_term(event[rows], values + shift, sampling.take(rows), others, start[rows])
