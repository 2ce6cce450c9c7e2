"""Metrics of a people-by-classes matrix of probabilities. The predicted class is the likeliest one."""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.estimate import ratio

SMALLEST_PROBABILITY = 1e-15


@dataclass(frozen=True, eq=False)
class ClassScores:
    """One value for each class. Precision is NaN for a class never predicted, and recall for one never seen."""

    precision: Floats
    recall: Floats
    f1: Floats


def log_losses(labels: Ints, probabilities: Floats) -> Floats:
    """Each person's loss: minus the log of the probability given to their true class."""
    return -np.log(np.maximum(probabilities[np.arange(len(labels)), labels], SMALLEST_PROBABILITY))


def log_loss(labels: Ints, probabilities: Floats) -> float:
    return float(log_losses(labels, probabilities).mean())


def accuracy(labels: Ints, probabilities: Floats) -> float:
    return float(np.mean(probabilities.argmax(axis=1) == labels))


def macro_f1(labels: Ints, probabilities: Floats) -> float:
    return macro(class_scores(confusion(labels, probabilities)), "f1")


def confusion(labels: Ints, probabilities: Floats) -> Ints:
    """Counts, with a row for each true class and a column for each predicted one."""
    count = probabilities.shape[1]
    cells = labels.astype(np.int64) * count + probabilities.argmax(axis=1)
    return np.bincount(cells, minlength=count**2).reshape(count, count)


def class_scores(counts: Ints | Floats) -> ClassScores:
    right, predicted, seen = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    return ClassScores(ratio(right, predicted), ratio(right, seen), ratio(2 * right, predicted + seen))


def macro(scores: ClassScores, name: str) -> float:
    """The plain mean over the classes that were seen or predicted. An undefined score counts as 0."""
    return float(np.nan_to_num(getattr(scores, name)[~np.isnan(scores.f1)]).mean())


def brier_losses(labels: Ints, probabilities: Floats) -> Floats:
    """Each person's squared error, summed over the classes (Brier 1950), from 0 to 2."""
    return ((probabilities - np.eye(probabilities.shape[1])[labels]) ** 2).sum(axis=1)


def ranked_probability_losses(labels: Ints, probabilities: Floats) -> Floats:
    """Each person's mean squared error of "this grade or worse" over the K - 1 cuts, from 0 to 1 (Epstein 1969)."""
    at_most = labels[:, None] <= np.arange(probabilities.shape[1] - 1)
    return ((probabilities.cumsum(axis=1)[:, :-1] - at_most) ** 2).mean(axis=1)
