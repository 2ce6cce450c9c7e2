"""Five time-to-event models beside the same job in R by hand, on the same rows.

python -m benchmarks.survival [--rscript PATH] [--cohorts rotterdam,proportional,crossing]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.click import click
from benchmarks.cohorts import with_random_split
from benchmarks.process import SHARED
from benchmarks.rivals import rival
from dashboard_core import simple_spec
from dashboard_core.arrays import Floats

ALGORITHMS = ("cox", "lasso", "elastic_net", "random_forest", "boosting")
HORIZON = 5
NOT_PREDICTORS = ("years", "status", "split")


def rotterdam() -> pd.DataFrame:
    frame = pd.read_csv(SHARED / "cohorts" / "rotterdam.csv")
    days = frame["dtime"].where(frame["death"] > frame["recur"], frame["rtime"])
    predictors = ["age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon", "chemo"]
    return frame[predictors].assign(years=days / 365.25, status=frame["recur"] | frame["death"])


def _followed(frame: pd.DataFrame, event_times: Floats, random: np.random.Generator) -> pd.DataFrame:
    leaving = random.uniform(1, 9, len(frame))
    return frame.assign(years=np.minimum(event_times, leaving).round(3), status=(event_times <= leaving).astype(int))


def proportional(people: int = 6_000) -> pd.DataFrame:
    """Simulated: 16 correlated measurements, half of them with small, straight, proportional effects."""
    random = np.random.default_rng(3)
    x = (random.normal(size=(people, 16)) + 0.6 * random.normal(size=(people, 1))).round(1)
    log_hazard = x[:, :8] @ [0.5, -0.4, 0.3, 0.2, -0.2, 0.1, 0.1, 0.05]
    return _followed(pd.DataFrame(x).add_prefix("x"), random.exponential(20 * np.exp(-log_hazard)), random)


def crossing(people: int = 10_000) -> pd.DataFrame:
    """Simulated: curves, an interaction, gaps, and an operation that raises the hazard early and lowers it late."""
    random = np.random.default_rng(2)
    age, bmi, marker, noise = random.normal(size=(4, people))
    smoker, operated = random.random((2, people)) < 0.35
    stage = random.choice(3, people, p=[0.5, 0.3, 0.2])
    log_hazard = 0.5 * age + 0.2 * bmi**2 + 0.7 * (marker > 0.5) + 0.4 * stage + smoker * (0.4 - 0.4 * age)
    event_times = 7 * (random.exponential(1.6 * np.exp(-log_hazard))) ** np.where(operated, 1.5, 0.8)
    columns = {"age": 62 + 10 * age, "bmi": np.where(random.random(people) < 0.05, np.nan, 27 + 4 * bmi)}
    columns |= {"marker": np.exp(1 + marker / 2), "noise": noise, "smoker": 1 * smoker, "operated": 1 * operated}
    frame = pd.DataFrame(columns).round(1).assign(stage=np.array(["I", "II", "III"])[stage])
    return _followed(frame, event_times, random)


COHORTS = {"rotterdam": rotterdam, "proportional": proportional, "crossing": crossing}


def compare(name: str, rscript: str, folder: Path) -> None:
    frame, file = with_random_split(COHORTS[name]()), folder / f"{name}.csv"
    frame.to_csv(file, index=False)
    predictors = [column for column in frame if column not in NOT_PREDICTORS]
    outcome = {"time": "years", "horizon": HORIZON, "time_unit": "years"}
    spec = simple_spec("status", predictors=predictors, algorithms=ALGORITHMS, split_column="split", **outcome)
    ours = click(file, spec, folder)
    script = SHARED / "peers" / "by_hand_survival.R"
    theirs = rival([rscript, script, file, "years", "status", HORIZON, ",".join(predictors)], "brier")
    briers = pd.DataFrame({"ours": ours["brier"], "R": theirs["brier"]})
    briers = briers.assign(difference=briers["ours"] - briers["R"], seconds=pd.Series(ours["work"]))
    print(
        f"\n{name}{'' if name == 'rotterdam' else ' (simulated)'}: {len(frame):,} people, {len(predictors)} predictors"
    )
    for who, run in {"ours": ours, "R": theirs}.items():
        print(f"{who}: {run['seconds']:.2f} s, {run['peak_gb']:.2f} GB")
    print(f"{theirs['seconds'] / ours['seconds']:.1f} times faster; failures: {ours['failures']}")
    print(f"Brier score at {HORIZON} years, and our workers' seconds\n{briers.round(4).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--cohorts", default=",".join(COHORTS))
    options = parser.parse_args()
    for name in options.cohorts.split(","):
        with tempfile.TemporaryDirectory() as folder:
            compare(name, options.rscript, Path(folder))


if __name__ == "__main__":
    main()
