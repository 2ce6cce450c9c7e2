"""Each person's held-out risk."""

import pandas as pd

from dashboard_core.evaluation.results import NOT_A_RISK, Results
from dashboard_core.tables.rows import from_blocks


def predictions(results: Results) -> pd.DataFrame:
    """`row` counts the file's data rows from 1, and `observed` is 1 for those in the class."""
    blocks = [
        {"row": held.rows + 1, "model": held.name, "observed": held.event.astype(int), "risk": risk, "repeat": repeat}
        | {"note": "" if held.is_risk else NOT_A_RISK}
        for held in results.each()
        for repeat, risk in enumerate(held.risks, start=1)
    ]
    return from_blocks(blocks, "row model observed risk repeat note")
