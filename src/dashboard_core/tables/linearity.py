"""Which predictors break the straight line that a plain logistic regression assumes?"""

import numpy as np
import pandas as pd

from dashboard_core.stats.linearity import box_tidwell as box_tidwell_term
from dashboard_core.stats.linearity import positive_shift
from dashboard_core.tables.results import Results
from dashboard_core.tables.rows import cells, from_rows


def box_tidwell(results: Results) -> pd.DataFrame:
    """One numeric predictor at a time, in the rows that trained the model kept for scoring."""
    cohort, task, lines = results.study.cohort, results.task, []
    rows = task.training_sets[-1] if task.training_sets[-1].size else task.rows
    event = results.event_view.event(task.target.labels[rows])
    for name in task.predictors:
        if cohort.column(name).kind != "number":
            continue
        values = cohort.frame[name].to_numpy()[rows]
        known = np.isfinite(values)
        if np.unique(values[known]).size > 2:
            term = box_tidwell_term(event[known], values[known])
            shape = "" if np.isnan(term.p_value) else "Curved" if term.p_value < 0.05 else "No sign of a curve"
            line = {"predictor": name, "n": known.sum(), "shift": positive_shift(values[known]), "shape": shape}
            lines.append({**line, **cells(term), "coefficient": term.value, "p_value": term.p_value})
    return from_rows(lines, "predictor shape p_value coefficient lower upper shift n note")
