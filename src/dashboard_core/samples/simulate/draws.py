"""Ways of drawing a column that the simulators share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, logit

from dashboard_core.arrays import Array, Flags, Floats


def pick(rng: Generator, shares: Mapping[str, float], n: int) -> Array:
    return rng.choice(list(shares), size=n, p=list(shares.values()))


def chance(rng: Generator, base: float, log_odds_ratio: Floats) -> Flags:
    """True with probability `base` where the log odds ratio is 0."""
    return rng.random(log_odds_ratio.size) < expit(logit(base) + log_odds_ratio)


def yes_no(flags: Flags) -> Array:
    return np.where(flags, "Yes", "No")


def identifiers(prefix: str, n: int) -> list[str]:
    return [f"{prefix}-{number:05}" for number in range(1, n + 1)]


def with_gaps(rng: Generator, frame: pd.DataFrame, shares: Mapping[str, float]) -> pd.DataFrame:
    """Blanks that share of each named column, completely at random."""
    return frame.assign(**{name: frame[name].mask(rng.random(len(frame)) < share) for name, share in shares.items()})
