"""What to expect of the final model in new people. How it does in those that it was fitted on is never shown."""

import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.study.robustness import optimism_metrics
from dashboard_core.tables.performance import metric_rows
from dashboard_core.tables.rows import from_rows

BEFORE_SHRINKAGE = "This is before shrinkage, which is meant to bring the slope to 1."


def final_performance(results: Results) -> pd.DataFrame:
    """The held-out results of its method and, for a regression, its own less their optimism."""
    rows, final = [], results.study.final(results.task)
    if final and final.source in results.models:
        keys = optimism_metrics(bool(results.task.target.follow_up))
        held_out = metric_rows(results, results.held_out(final.source), keys, slope_method="free_intercept")
        tested = "Cross-validation" if results.task.method == "cv" else "Held-out people"
        rows += [{**row, "judged_by": f"{tested}, for the method"} for row in held_out]
        people = results.task.target.observed(results.task.rows).sampling.people
        rows += [
            {**vars(each), "judged_by": "Bootstrap, corrected for optimism", "people": people, "note": ""}
            for each in final.corrected
            if each.class_name == results.event_view.name
        ]
        for row in rows:
            row["model"] = final.source
            if row["metric"] == "calibration_slope" and final.shrinkage:
                row["note"] = row["note"] or BEFORE_SHRINKAGE
    return from_rows(rows, "model judged_by people metric estimate lower upper note")
