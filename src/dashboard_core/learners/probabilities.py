"""Moving between scores and probabilities."""

import numpy as np

from dashboard_core.arrays import Floats

SMALLEST, SMALLEST_SHARE = 1e-12, 1e-4


def softmax(scores: Floats) -> Floats:
    # NumPy reduces along a short last axis slowly, so work with one contiguous row for each class.
    by_class = np.array(scores.T, dtype=np.float64, order="C")
    by_class -= by_class.max(axis=0)
    np.exp(by_class, out=by_class)
    by_class /= by_class.sum(axis=0)
    return by_class.T


def log_probabilities(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, SMALLEST))


def from_shares(shares: Floats, floor: float = SMALLEST_SHARE) -> Floats:
    """Probabilities from estimates of each class's share, or of the event's share alone."""
    shares = np.asarray(shares, dtype=np.float64).reshape(len(shares), -1)
    if shares.shape[1] == 1:
        shares = np.hstack([1 - shares, shares])
    shares = np.clip(shares, floor, 1 - floor)
    return shares / shares.sum(axis=1, keepdims=True)
