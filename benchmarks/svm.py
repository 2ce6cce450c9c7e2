"""Our SVM against scikit-learn's Nystroem and LinearSVC, along four costs on one core: python -m benchmarks.svm"""

import time
from itertools import islice

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from dashboard_core.learners.algorithms import svm
from dashboard_core.learners.base import Training
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.sampling import Sampling

COLUMNS, WIDTH, COSTS = 30, 0.25, 4


def compare(rows: int, classes: int) -> float:
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, COLUMNS))
    labels = (x[:, :3] @ random.normal(0, 0.5, (3, classes)) + random.gumbel(size=(rows, classes))).argmax(axis=1)
    training = Training(x, Observed(labels, classes, Sampling.of(rows)), np.arange(COLUMNS), (), 0)
    began = time.perf_counter()
    list(islice(svm.walk(training, x[::4], {"kernel_width": WIDTH}), COSTS))
    between = time.perf_counter()
    landmarks = rows if rows <= svm.MOST_ROWS_FOR_EXACT_KERNEL else svm.LANDMARKS
    kernel = Nystroem(gamma=WIDTH / COLUMNS, n_components=landmarks, random_state=0)
    features, held_out = kernel.fit_transform(x), kernel.transform(x[::4])
    for cost in svm.COSTS[:COSTS]:
        LinearSVC(C=cost * 1_000 / rows, dual=False, tol=1e-3).fit(features, labels).decision_function(held_out)
    return (time.perf_counter() - between) / (between - began)


if __name__ == "__main__":
    with threadpool_limits(1):
        for size in ((500, 2), (2_600, 2), (2_600, 4), (10_000, 2)):
            print(
                "{:,} simulated rows, {} classes:".format(*size),
                f"scikit-learn takes {min(compare(*size) for _ in range(3)):.1f} times as long",
            )
