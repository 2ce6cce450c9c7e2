"""Who was left out, and who trained and tested the models?"""

import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.tables.rows import from_rows


def flow(results: Results) -> pd.DataFrame:
    task = results.task
    rows = [{"step": step.reason, "excluded": step.excluded, "remaining": step.remaining} for step in task.flow]
    parts = {"Analysed": task.rows}
    if task.method == "holdout":
        parts |= {"Of these, used for training": task.splits[0].train, "Of these, held out for testing": results.rows}
    for step, members in parts.items():
        events = results.view.event(task.target.labels[members]).sum() if results.view else None
        observed = task.target.observed(members)
        rows.append({"step": step, "remaining": members.size, "events": events, "people": observed.sampling.people})
        if follow_up := observed.follow_up:
            rows[-1] |= {"competing": follow_up.competed.sum(), "censored": follow_up.censored_early.sum()}
    counts = "events people" + " competing censored" * (task.target.follow_up is not None)
    return from_rows(rows, f"step excluded remaining {counts}").astype(
        dict.fromkeys(("excluded", *counts.split()), "Int64")
    )
