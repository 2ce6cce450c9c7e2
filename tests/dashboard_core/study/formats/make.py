"""Writes the current format's fixtures, from simulated people. Never rewrite those of a released format.

python -m tests.dashboard_core.study.formats.make
"""

from pathlib import Path

import dashboard_core as cb
from dashboard_core.learners import algorithms_for
from dashboard_core.study.schema import FORMAT_VERSION
from tests.cohorts import GRADES, PREDICTORS, cohort_from, simulated_frame

CHANGES = {
    "logistic": {"recipe": {"knots": {"age": 4}, "interactions": [["age", "smoker"]]}},
    "lasso": {"recipe": {"yeo_johnson": True, "curvature": "squares", "impute": "iterative"}},
    "elastic_net": {"recipe": {"bands": {"age": [55, 65]}, "encode": "one_hot", "scale": "min_max"}},
    "ridge": {"recipe": {"impute": "bagged_trees", "encode": "target", "balance": "oversample"}},
    "random_forest": {"settings": {"trees": 10}, "recipe": {"select": "boruta", "boruta_rounds": 10}},
    "boosting": {
        "settings": {"rounds": 10},
        "tuner": {"method": "genetic", "generations": 1, "select_predictors": True},
    },
    "soft_voting": {"members": ["logistic", "boosting"]},
    "stacking": {"members": ["logistic", "knn"]},
}

spec = cb.StudySpec(
    outcomes=[
        {"name": "Low marker", "column": "marker", "below": 45},
        {"name": "Grade", "column": "grade", "classes": GRADES},
    ],
    predictor_sets=[{"columns": PREDICTORS}],
    candidates=[
        {"algorithm": name, "tuner": {"effort": "quick"}, **CHANGES.get(name, {})}
        for name in algorithms_for(has_follow_up=False)
    ],
    validation={"method": "holdout", "tuning_folds": 2, "id_column": "person", "weight_column": "w"},
)
frame = simulated_frame(120).assign(person=[f"P{row * 5 // 6:03}" for row in range(120)], w=[1, 2, 4] * 40)
study = cb.run_study(cohort_from(frame), spec)
study = cb.rebuild(cb.leave_sites_out(study, "site", outcome="Low marker"), rebuilds=20, outcome="Low marker")
study = cb.finalise(study, samples=20, outcome="Low marker")
cb.save_study(study, Path(__file__).with_name(f"version_{FORMAT_VERSION}.study"))
cb.save_models(study, Path(__file__).with_name(f"version_{FORMAT_VERSION}.models"))
