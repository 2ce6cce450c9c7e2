"""Cohorts for setting models beside their rivals: public ones, and simulated ones whose names say so."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.process import SHARED
from dashboard_core import StudySpec, api
from dashboard_core.data.cohort import Cohort
from tests.acceptance.cohorts import AUGMENTED, BIRTH, GUSTO, SIMPLE, STROKE

# Enough that a difference of 0.01 in log loss is not the test rows' luck.
TEST_ROWS = 8_000


def with_random_split(frame: pd.DataFrame) -> pd.DataFrame:
    if "split" in frame:
        return frame
    return frame.assign(split=np.where(np.random.default_rng(1).random(len(frame)) < 0.65, "train", "test"))


def _public(
    file: str, outcome: str = "y", predictors: tuple[str, ...] = (), without: tuple[str, ...] = (), event: str = ""
) -> pd.DataFrame:
    frame = pd.read_csv(SHARED / "cohorts" / file, dtype=str, keep_default_na=False)
    frame = with_random_split(frame[frame[outcome] != ""].drop(columns=list(without)))
    if event:
        frame[outcome] = 1 * (frame[outcome] == event)
    return frame[[*predictors, outcome, "split"] if predictors else frame.columns].rename(columns={outcome: "y"})


def _bundled(name: str, is_event: Callable) -> pd.DataFrame:
    from sklearn import datasets

    x, target = getattr(datasets, f"load_{name}")(return_X_y=True)
    return with_random_split(pd.DataFrame(x).add_prefix("x").assign(y=is_event(target).astype(int)))


def _few(rows: int, cohort: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """So many random rows to train on, and a large test set."""
    frame = cohort().sample(frac=1, random_state=1).head(rows + TEST_ROWS)
    return frame.assign(split=np.where(np.arange(len(frame)) < rows, "train", "test"))


def _readmission() -> pd.DataFrame:
    frame = pd.read_csv(SHARED / "cohorts" / "diabetes130.csv.gz", keep_default_na=False).drop_duplicates("patient_nbr")
    counts = frame.filter(regex="^num|^time_in")
    return counts.join(frame[["age", "A1Cresult", "insulin", "diabetesMed"]]).assign(
        y=1 * (frame["readmitted"] != "NO")
    )


def _surveyed(name: str, count: str) -> pd.DataFrame:
    from statsmodels import datasets

    frame = getattr(datasets, name).load_pandas().data
    return frame.drop(columns=count).assign(y=1 * (frame[count] > 0))


def _simulated(rows: int, columns: int, log_odds: Callable, binary: int = 0, shared: float = 0.0) -> pd.DataFrame:
    """Normal predictors with correlation `shared`, of which the last `binary` are cut in two."""
    random, total = np.random.default_rng([rows, columns]), rows + TEST_ROWS
    x = np.sqrt(1 - shared) * random.normal(size=(columns, total)) + np.sqrt(shared) * random.normal(size=total)
    x[columns - binary :] = x[columns - binary :] > 0.5
    y = (random.random(total) < expit(log_odds(x))).astype(int)
    split = np.where(np.arange(total) < rows, "train", "test")
    return pd.DataFrame(x.T.round(3)).add_prefix("x").assign(y=y, split=split)


NEARLY_LINEAR = {
    "nhanes": partial(_public, "nhanes_vitd_2011_2014.csv", "vitamin_d_below_50", AUGMENTED),
    "stroke": partial(_public, "ist_stroke.csv", "dead_or_dependent_6_months", STROKE),
    "gusto": partial(_public, "gusto.csv", "day30", GUSTO),
}
FAR_FROM_LINEAR = {
    "phoneme": partial(_public, "phoneme.csv"),
    "mammography": partial(_public, "mammography.csv"),
    "adult": partial(_public, "adult.csv.gz"),
}
# The defaults were chosen with these in view.
SEEN = {
    **NEARLY_LINEAR,
    **FAR_FROM_LINEAR,
    "wisconsin": partial(_bundled, "breast_cancer", lambda target: target == 0),
    "simulated_small": partial(_simulated, 300, 12, lambda x: -1 + 0.6 * x[0] + 0.4 * x[1] + 0.7 * x[-1], 4, 0.2),
    "simulated_products": partial(_simulated, 1_500, 10, lambda x: 2 * x[0] * x[1] + np.sin(2 * x[2]) + x[3]),
    "simulated_sparse": partial(_simulated, 400, 80, lambda x: x[0] - x[1] + 0.7 * x[2] - 0.5),
    "vlbw": partial(_public, "vlbw_infants.csv", "bpd_or_death", BIRTH),
    "arrhythmia": partial(_public, "arrhythmia_wide.csv", "abnormal_ecg", without=("diagnosis_code",)),
    "rotterdam": partial(_public, "rotterdam.csv", "death", without=("pid", "rtime", "recur", "dtime")),
    "digits": partial(_bundled, "digits", lambda target: target % 2),
    "simulated_noise": partial(_simulated, 250, 10, lambda x: -0.8 + 0 * x[0], 3),
    "simulated_rare": partial(_simulated, 1_200, 15, lambda x: -3.4 + 0.6 * x[0] + 0.5 * x[1] + 0.8 * x[-1], 6, 0.3),
    "simulated_ring": partial(_simulated, 2_500, 6, lambda x: 1.5 * ((x[:4] ** 2).sum(axis=0) - 4)),
    "simulated_rules": partial(
        _simulated, 4_000, 14, lambda x: -2 + 3 * (x[0] > 0) * (x[1] < 0.5) * x[-1] + 2.5 * (x[2] > 1) * (x[3] > 0), 4
    ),
    "nhanes_below_25": partial(_public, "nhanes_vitd_2015_2018.csv", "vitamin_d_below_25", AUGMENTED),
    "gbsg": partial(_public, "gbsg.csv", "status", without=("pid", "rfstime")),
    "rotterdam_treated": partial(
        _public, "rotterdam.csv", "chemo", without=("pid", "rtime", "recur", "dtime", "death")
    ),
    "vlbw_died": partial(_public, "vlbw_infants.csv", "died", BIRTH),
    "diabetes_progression": partial(_bundled, "diabetes", lambda target: target > 140),
    "simulated_weak": partial(_simulated, 200, 8, lambda x: -0.5 + 0.3 * x[0] - 0.3 * x[1], 2),
    "simulated_dense": partial(_simulated, 600, 40, lambda x: 0.15 * x.sum(axis=0) - 1, 10, 0.1),
    "simulated_thresholds": partial(
        _simulated, 3_000, 12, lambda x: -1.5 + 1.5 * (x[0] > 1) + np.abs(x[1]) * x[-1] + 0.8 * x[2] * (x[3] > 0), 3
    ),
    "readmission": partial(_few, 3_000, _readmission),
    "stroke_death": partial(_few, 700, partial(_public, "ist_stroke.csv", "dead_14_days", STROKE)),
    "recurrence": partial(_public, "breast_competing.csv", "status", without=("years",), event="recurrence"),
    "affairs": partial(_few, 300, partial(_surveyed, "fair", "affairs")),
    "doctor_visits": partial(_few, 5_000, partial(_surveyed, "randhie", "mdvis")),
    "simulated_tiny": partial(_simulated, 150, 6, lambda x: -0.7 + 0.8 * x[0] + 0.5 * x[1] - 0.6 * x[-1], 2, 0.25),
    "simulated_wave": partial(_simulated, 900, 9, lambda x: np.cos(1.5 * x[0]) + np.tanh(2 * x[1]) * x[-1] - 0.6, 2),
    "simulated_symptoms": partial(
        _simulated, 2_200, 25, lambda x: -2.5 + 0.5 * x[5:11].sum(axis=0) + 1.2 * x[12] * x[13] + 0.4 * x[0], 22, 0.2
    ),
}
# These were first tried once the defaults had been fixed. The small ones are tested on many more people.
UNSEEN = {
    "nhanes_diabetes": partial(
        _few, 400, partial(_public, "nhanes_vitd_2015_2018.csv", "diabetes", SIMPLE[:8], event="Yes")
    ),
    "stroke_fibrillation": partial(
        _few, 1_500, partial(_public, "ist_stroke.csv", "atrial_fibrillation", STROKE[:6] + STROKE[7:], event="Yes")
    ),
    "gusto_women": partial(_few, 250, partial(_public, "gusto.csv", "sex", GUSTO[8:21], event="female")),
    "relapse": partial(
        _few, 500, partial(_public, "rotterdam.csv", "recur", without=("pid", "rtime", "dtime", "death"))
    ),
    "vote": partial(_few, 300, partial(_surveyed, "anes96", "vote")),
    "simulated_pilot": partial(_simulated, 180, 7, lambda x: -1 + 0.7 * x[0] - 0.4 * x[2] + 0.9 * x[-1], 3, 0.15),
    "simulated_hinges": partial(
        _simulated, 1_100, 11, lambda x: -1.6 + 1.3 * x[0].clip(0) - x[1].clip(max=0) + 0.7 * x[2] * x[-1], 3, 0.1
    ),
    "simulated_subgroup": partial(
        _simulated, 5_000, 18, lambda x: -2 + 0.4 * x[:4].sum(axis=0) + x[-1] * (1.5 * x[4] - x[0]), 6, 0.2
    ),
}
COHORTS = SEEN | UNSEEN


def write_cohort(name: str, folder: Path) -> tuple[Path, tuple[str, ...]]:
    """A file with the outcome in `y` and the rows to test in `split`; and its predictors."""
    frame = COHORTS[name]()
    frame = frame.loc[:, frame.nunique() > 1]
    frame.to_csv(folder / f"{name}.csv", index=False)
    return folder / f"{name}.csv", tuple(frame.columns.drop(["y", "split"]))


def as_given(cohort: Cohort, spec: StudySpec) -> StudySpec:
    """With each of the checks' questions answered so that we train on what the rivals do."""
    changes_nothing = {"keep", "in-time", "not-follow-up", "not-weights", "real", "amounts"}
    for finding in api.findings_of(cohort, spec):
        if finding.severity == "question":
            key = next(each.key for each in finding.choices if each.key in changes_nothing)
            spec = api.answer(cohort, spec, finding.column, key)
    return spec
