"""How a flawed protocol inflates accuracy on the simulated survey: python scripts/show_leaks.py

Each flaw is built into the file, and the guard against copied rows is off. The models are not tuned.
"""

from collections.abc import Sequence

import pandas as pd

from dashboard_core import open_pool, read_cohort, run_study, table
from dashboard_core.outcomes.targets import make_target
from dashboard_core.samples.catalogue import sample
from dashboard_core.spec import StudySpec
from dashboard_core.workers.pool import Pool

ALGORITHMS = ("logistic", "random_forest", "cnn_bilstm")


def protocols() -> dict[str, pd.DataFrame]:
    survey = sample("survey")
    cohort, outcome = survey.cohort(), survey.studies["survey_quick"].outcomes[0]
    target = make_target(cohort, outcome)
    leaky = cohort.frame.drop(columns="participant_id").assign(grade=[target.classes[each] for each in target.labels])
    honest = leaky.drop(columns=outcome.column)
    grades = honest.groupby("grade")
    copies = [rows.sample(grades.size().max() - len(rows), replace=True, random_state=1) for _, rows in grades]
    return {
        "Honest": honest,
        "Oversampled before the split": pd.concat([honest, *copies]),
        "The measurement as a predictor": leaky,
    }


def accuracy(frame: pd.DataFrame, algorithms: Sequence[str], pool: Pool) -> pd.Series:
    spec = StudySpec.checked(
        outcomes=[{"name": "Grade", "column": "grade"}],
        predictor_sets=[{"columns": list(frame.columns.drop("grade"))}],
        candidates=[{"algorithm": algorithm, "tuner": {"effort": "quick"}} for algorithm in algorithms],
        # Or else each row's copies would be kept on its side of the split.
        validation={"method": "holdout", "test_share": 0.2, "tuning_share": 0.1, "independent_rows": True},
    )
    study = run_study(read_cohort(frame.to_csv(index=False).encode(), name="survey.csv"), spec, pool=pool)
    return table(study, "performance").query("metric == 'accuracy'").set_index("model")["estimate"]


if __name__ == "__main__":
    with open_pool() as workers:
        found = {name: accuracy(frame, ALGORITHMS, workers) for name, frame in protocols().items()}
    print(pd.DataFrame(found).T.to_string(float_format="{:.0%}".format))
