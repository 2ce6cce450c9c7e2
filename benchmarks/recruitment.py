"""How often do recommended plans reach their target? Run with `python -m benchmarks.recruitment`.

Everything is simulated. Scores are normal in cases and in others, so the truth at any threshold is known exactly.
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc, expit, logit, ndtr, ndtri

from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.screening import THRESHOLDS, Recruitment, ppv_in_records, recommend
from dashboard_core.stats.thresholds import Ranking

RECORDS, UPTAKE = 200_000, 0.25


@dataclass(frozen=True)
class Setting:
    """`needed` is the sensitivity at which the expected yield just meets the target."""

    held_out: int
    prevalence: float
    auc: float
    needed: float


# The first three are hard cases: few events, and a target at which the uncorrected chance only just passes.
SETTINGS = (
    Setting(1000, 0.015, 0.85, 0.51),
    Setting(400, 0.05, 0.80, 0.56),
    Setting(1787, 0.018, 0.80, 0.685),
    Setting(1787, 0.018, 0.80, 0.45),
    Setting(300, 0.10, 0.90, 0.60),
    Setting(1739, 0.25, 0.80, 0.30),
    Setting(1739, 0.25, 0.80, 0.06),
)


def coverage(setting: Setting, studies: int, corrected: bool, known_prevalence: bool = False) -> dict[str, float]:
    """The share of recommended plans that reach their target, and their true invitations over those stated."""
    random, prevalence = np.random.default_rng(0), setting.prevalence
    gap, target = np.sqrt(2) * ndtri(setting.auc), round(RECORDS * prevalence * UPTAKE * setting.needed)
    trial = Recruitment(RECORDS, target, UPTAKE, 2, 40, prevalence=prevalence if known_prevalence else None)
    reached, overrun = [], []
    for _ in range(studies):
        event = random.random(setting.held_out) < prevalence
        score = random.normal(gap * event)
        counts = Ranking(HeldOut.of(event, expit(logit(prevalence) + gap * score - gap**2 / 2))).counts(THRESHOLDS)
        if (place := recommend(counts, trial, corrected)) is not None:
            cut = (logit(THRESHOLDS[place]) - logit(prevalence)) / gap + gap / 2
            cases, others = prevalence * ndtr(gap - cut), (1 - prevalence) * ndtr(-cut)
            reached.append(bdtrc(target - 1, RECORDS, UPTAKE * cases))
            overrun.append(ppv_in_records(counts, trial)[0][place] * (cases + others) / cases)
    error = np.std(reached) / np.sqrt(len(reached))
    return {"reached": np.mean(reached), "se": float(error), "overrun": float(np.mean(overrun))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    studies, rows = parser.parse_args().studies, []
    for setting in SETTINGS:
        plain = coverage(setting, studies, corrected=False)["reached"]
        known = coverage(setting, studies, corrected=True, known_prevalence=True)["reached"]
        corrected = coverage(setting, studies, corrected=True)
        rows.append({**vars(setting), "uncorrected": plain, **corrected, "known_prevalence": known})
    print(pd.DataFrame(rows).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
