"""Intervals under cross-validation. The folds share training rows, so their errors go together.

Nadeau and Bengio (2003) multiply the variance by 1 + K / (K - 1) for K folds. That suits a model whose risks are all
training noise, and a difference between models. Where risks would be much the same from any training set, less is due.
"""

import math

from dashboard_core.arrays import Floats

PEOPLE_SCORED_BY_EVERY_FOLD = 200


def training_noise(log_probabilities: Floats) -> float:
    """The SD of risks that is due to the luck of the training rows, as a share of their whole SD: from 0 to 1.

    It is a jackknife over the folds' models, which all score the same people: folds by people by classes.
    """
    log_odds = log_probabilities - log_probabilities.mean(axis=2, keepdims=True)
    log_odds -= log_odds.mean(axis=1, keepdims=True)
    noise, whole = (len(log_odds) - 1) * log_odds.var(axis=0, ddof=1).mean(), log_odds.mean(axis=0).var()
    return math.sqrt(noise / whole) if 1e-20 < noise < whole else 1.0


def widening(folds: int, noise: float = 1.0) -> float:
    """What multiplies a variance."""
    return 1 + noise * folds / (folds - 1)
