"""Logistic recalibration: new probabilities = softmax(slope * log probabilities + shifts).

For two classes this is the logistic regression of the outcome on the log odds. More classes share one slope.
"""

import numpy as np
from scipy.special import log_softmax

from dashboard_core.arrays import Floats, Ints


def fit_recalibration(log_probabilities: Floats, labels: Ints, with_slope: bool) -> tuple[float, Floats]:
    """The maximum likelihood slope, or 1, and each class's shift, of which the first is 0."""
    from scipy.optimize import minimize

    truth = np.eye(log_probabilities.shape[1])[labels]

    def unpack(parameters: Floats) -> tuple[float, Floats]:
        return 1 + float(parameters[0]) * with_slope, np.append(0, parameters[1:])

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        slope, shifts = unpack(parameters)
        fitted = log_softmax(slope * log_probabilities + shifts, axis=1)
        excess = np.exp(fitted) - truth
        gradient = np.append(np.vdot(excess, log_probabilities) * with_slope, excess.sum(axis=0)[1:])
        return -np.vdot(truth, fitted) / len(labels), gradient / len(labels)

    return unpack(minimize(loss_and_gradient, np.zeros(truth.shape[1]), jac=True, options={"gtol": 1e-9}).x)
