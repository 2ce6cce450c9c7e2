"""Boruta against BorutaPy (pip install Boruta), with the same rounds: python -m benchmarks.boruta

Ours has one core. BorutaPy runs as its guide advises, on two, and again with as few trees as ours.
"""

import time

import numpy as np
from boruta import BorutaPy
from sklearn.ensemble import RandomForestClassifier

from benchmarks.process import SHARED
from dashboard_core import read_cohort
from dashboard_core.outcomes.observed import Observed
from dashboard_core.recipes import select
from dashboard_core.recipes.impute import PlainDesign
from dashboard_core.recipes.inputs import describe_input, read_inputs
from dashboard_core.stats.sampling import Sampling
from tests.acceptance.cohorts import AUGMENTED


def main() -> None:
    frame = read_cohort(SHARED / "cohorts" / "nhanes_vitd_2011_2014.csv").frame.query("split == 'train'")
    labels = frame["vitamin_d_below_50"].to_numpy(int)
    observed = Observed(labels, 2, Sampling.of(labels.size))
    inputs = [describe_input(name, frame[name], observed.sampling) for name in AUGMENTED]
    design = PlainDesign(inputs, read_inputs(inputs, frame))
    select.boruta(inputs, design.values, observed, 1, 0)
    began = time.perf_counter()
    ours = select.boruta(inputs, design.values, observed, 40, 0)
    seconds, rounds = time.perf_counter() - began, len(ours.shadow_max)
    print(f"ours: {seconds:.2f} s for {rounds} rounds, kept {sorted(ours.kept)}")
    for trees in ("auto", select.TREES):
        forest = RandomForestClassifier(n_jobs=2, max_depth=5)
        began = time.perf_counter()
        theirs = BorutaPy(forest, n_estimators=trees, max_iter=rounds + 1, random_state=0).fit(
            design.matrix[:, 1:], labels
        )
        taken = time.perf_counter() - began
        kept = np.unique(np.array(AUGMENTED)[design.sources[1:][theirs.support_ | theirs.support_weak_]])
        print(f"BorutaPy, {trees} trees: {taken:.2f} s, {taken / seconds:.1f} times ours, kept {kept.tolist()}")


if __name__ == "__main__":
    main()
