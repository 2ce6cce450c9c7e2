"""The 48-model preterm study against a plain scikit-learn script with two jobs: python -m benchmarks.preterm

The script gets the same rows, folds and search values, and our shortcuts where scikit-learn has them: a cached recipe,
a Nystroem kernel, a penalty path, small forests while tuning, early stopping, and ensembles of fitted members.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import LinearSVC

from benchmarks.click import click
from dashboard_core import StudySpec
from dashboard_core.data.cohort import Cohort
from dashboard_core.learners import learner
from dashboard_core.learners.algorithms import knn, random_forest, svm
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.outcomes.task import Task
from dashboard_core.samples.catalogue import sample
from dashboard_core.stats.classes import log_losses
from dashboard_core.training.plan import plan_study

BANDED = "gestational_age_weeks"


def searches(folds: int) -> dict[str, tuple[object, dict]]:
    forest, network = learner("random_forest").hyperparameters, learner("neural_net").hyperparameters
    gammas = [width / 3 for width in learner("svm").hyperparameters["kernel_width"].standard]
    return {
        "logistic": (LogisticRegression(C=np.inf, max_iter=1000), {}),
        "ridge": (
            LogisticRegressionCV(Cs=15, cv=folds, l1_ratios=[0], scoring="roc_auc", use_legacy_attributes=False),
            {},
        ),
        "svm": (
            make_pipeline(Nystroem(n_components=svm.LANDMARKS, random_state=1), LinearSVC()),
            {"nystroem__gamma": gammas, "linearsvc__C": [cost / 5 for cost in svm.COSTS[:3]]},
        ),
        "knn": (KNeighborsClassifier(), {"n_neighbors": knn.COUNTS}),
        "neural_net": (
            MLPClassifier(
                early_stopping=True, batch_size=128, learning_rate_init=0.01, n_iter_no_change=3, random_state=1
            ),
            {
                "hidden_layer_sizes": [(width,) * 5 for width in network["width"].standard],
                "alpha": [ridge / 500 for ridge in network["ridge"].standard],
            },
        ),
        "random_forest": (
            RandomForestClassifier(random_forest.TREES_WHILE_TUNING, random_state=1),
            {"max_features": forest["predictors_per_split"].standard, "min_samples_leaf": forest["leaf_size"].standard},
        ),
    }


def plain_script(cohort: Cohort, spec: StudySpec, task: Task, cache: str) -> dict[str, float]:
    frame = cohort.frame[list(task.predictors)].assign(**{BANDED: cohort.frame[BANDED].clip(23) // 1})
    (split,), labels = task.splits, task.target.labels
    inner = Splitter(task.target, spec.seed).tuning(split.train, spec.validation, 0)
    folds = [(np.searchsorted(split.train, each.train), np.searchsorted(split.train, each.test)) for each in inner]
    x, y, test = frame.take(split.train), labels[split.train], frame.take(split.test)
    coded = [BANDED, *frame.select_dtypes("category")]
    encode = make_column_transformer(
        (OneHotEncoder(sparse_output=False, handle_unknown="ignore"), coded), remainder="passthrough"
    )
    steps = [("encode", encode), ("impute", IterativeImputer(skip_complete=True)), ("scale", MinMaxScaler())]
    out_of_fold, risks = {}, {}
    for name, (model, grid) in searches(len(folds)).items():
        pipeline = Pipeline([*steps, ("model", model)], memory=cache)
        if grid:
            values = {f"model__{key}": list(each) for key, each in grid.items()}
            tuned = GridSearchCV(pipeline, values, scoring="roc_auc", cv=folds, n_jobs=2, refit=False).fit(x, y)
            pipeline.set_params(**tuned.best_params_)
        if name == "ridge":
            pipeline.set_params(model=LogisticRegression(C=pipeline.fit(x, y)[-1].C_, max_iter=1000))
        if name == "svm":
            pipeline.set_params(model=CalibratedClassifierCV(pipeline[-1], cv=2, ensemble=False))
        out_of_fold[name] = cross_val_predict(pipeline, x, y, cv=folds, method="predict_proba", n_jobs=2)[:, 1]
        if name == "random_forest":
            pipeline.set_params(model__n_estimators=500, model__n_jobs=2)
        risks[name] = pipeline.fit(x, y).predict_proba(test)[:, 1]
    members = pd.DataFrame(risks)
    stacker = MLPClassifier((8,), early_stopping=True, learning_rate_init=0.01, random_state=1).fit(
        pd.DataFrame(out_of_fold), y
    )
    risks |= {"soft_voting": members.mean(axis=1), "stacking": stacker.predict_proba(members)[:, 1]}
    return {name: log_losses(labels[split.test], risk).mean() for name, risk in risks.items()}


def main() -> None:
    preterm = sample("preterm")
    cohort, spec = preterm.cohort(), preterm.studies["preterm_paper"]
    with tempfile.TemporaryDirectory() as folder:
        ours = click(preterm.path, spec, Path(folder))
        print(
            f"ours: {ours['seconds']:.1f} s (estimated {ours['estimate']:.0f} s), peak {ours['peak_gb']:.2f} GB",
            flush=True,
        )
        began = time.perf_counter()
        losses = [plain_script(cohort, spec, task, folder) for task in plan_study(cohort, spec).tasks]
        seconds = time.perf_counter() - began
    print(f"scikit-learn: {seconds:.1f} s, {seconds / ours['seconds']:.1f} times ours\nTest log loss on the last task:")
    print(pd.DataFrame({"ours": ours["log_loss"], "scikit-learn": losses[-1]}).round(4).to_string())


if __name__ == "__main__":
    main()
