"""Each person's held-out risk."""

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import as_levels
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK
from dashboard_core.tables.rows import Row, from_blocks


def predictions(results: Results) -> pd.DataFrame:
    """`row` counts the file's data rows from 1, and `observed` is 1 for those in the class.

    Where the study has them, `person` is the identifier as in the file, and `weight` has a mean of 1.
    """
    own: Row = {}
    if column := results.study.spec.validation.id_column:
        own["person"] = np.asarray(as_levels(results.study.cohort.frame[column].take(results.rows)))
    if results.observed.sampling.is_weighted:
        own["weight"] = results.observed.weight
    blocks = [
        {"row": held.rows + 1, "model": held.name, "observed": held.event.astype(int), "risk": risk, "repeat": repeat}
        | {"note": "" if held.is_risk else NOT_A_RISK, **own}
        for held in results.each()
        for repeat, risk in enumerate(held.risks, start=1)
    ]
    return from_blocks(blocks, " ".join(["row model observed risk repeat note", *own]))
