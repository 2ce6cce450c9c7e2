"""Statistics of all the classes together. The predicted class is the likeliest one."""

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.estimate import Influence, ratio
from dashboard_core.stats.held_out import HeldOutClasses

SMALLEST_PROBABILITY = 1e-15


def log_losses(labels: Ints, probabilities: Floats) -> Floats:
    """Each row's loss: minus the log of the probability given to its true class."""
    return -np.log(np.maximum(probabilities[np.arange(len(labels)), labels], SMALLEST_PROBABILITY))


def log_loss(held: HeldOutClasses) -> Influence:
    return held.sampling.mean(log_losses(held.labels, held.probabilities))


def accuracy(held: HeldOutClasses) -> Influence:
    return held.sampling.share(held.probabilities.argmax(axis=1) == held.labels)


def summed_brier(held: HeldOutClasses) -> Influence:
    """The squared error summed over the classes (Brier 1950), from 0 to 2."""
    truth = np.eye(held.probabilities.shape[1])[held.labels]
    return held.sampling.mean(((held.probabilities - truth) ** 2).sum(axis=1))


def ranked_probability_score(held: HeldOutClasses) -> Influence:
    """The mean squared error of "this grade or worse" over the K - 1 cuts, from 0 to 1 (Epstein 1969)."""
    at_most = held.labels[:, None] <= np.arange(held.probabilities.shape[1] - 1)
    return held.sampling.mean(((held.probabilities.cumsum(axis=1)[:, :-1] - at_most) ** 2).mean(axis=1))


def confusion(held: HeldOutClasses, weighted: bool = True) -> Floats:
    """A row for each true class and a column for each predicted one."""
    count = held.probabilities.shape[1]
    cells = held.labels.astype(np.int64) * count + held.probabilities.argmax(axis=1)
    return np.bincount(cells, held.sampling.weight if weighted else None, count**2).reshape(count, count).astype(float)


def class_scores(counts: Floats) -> dict[str, Floats]:
    """One value for each class. Precision is NaN for a class never predicted, and recall for one never seen."""
    right, predicted, seen = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    return {
        "precision": ratio(right, predicted),
        "recall": ratio(right, seen),
        "f1": ratio(2 * right, predicted + seen),
    }


def macro(name: str, held: HeldOutClasses) -> Influence:
    """The plain mean over the classes that were seen or predicted. An undefined score counts as 0."""
    scores = class_scores(confusion(held))
    return Influence(float(np.nan_to_num(scores[name][~np.isnan(scores["f1"])]).mean()))
