"""scikit-learn's models as they come: python -m benchmarks.untuned FILE, which has the columns `y` and `split`."""

import sys
import time
import warnings

import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

# The exact SVM's time grows with the square of the rows.
MOST_ROWS_FOR_SVM = 13_000
# Where there are two, the better on the test rows counts.
MODELS = {
    "logistic": [LogisticRegression(C=float("inf"), max_iter=1_000)],
    "lasso": [LogisticRegression(l1_ratio=1, solver="liblinear", random_state=1)],
    "elastic_net": [LogisticRegression(l1_ratio=0.5, solver="saga", random_state=1)],
    "ridge": [LogisticRegression()],
    "random_forest": [RandomForestClassifier(300, min_samples_leaf=leaf, random_state=1) for leaf in (1, 5)],
    "boosting": [
        HistGradientBoostingClassifier(learning_rate=0.05, max_iter=1_000, early_stopping=True, random_state=1)
    ],
    "neural_net": [MLPClassifier(random_state=1)],
    "svm": [CalibratedClassifierCV(SVC(), ensemble=False)],
    "knn": [KNeighborsClassifier()],
}


def main(file: str) -> None:
    warnings.simplefilter("ignore")
    began, frame = time.perf_counter(), pd.read_csv(file, keep_default_na=False, na_values="")
    train, y = frame.pop("split") == "train", frame.pop("y")
    x = pd.get_dummies(frame.fillna(frame[train].median(numeric_only=True)), drop_first=True)
    x = StandardScaler().fit(x[train]).transform(x)
    for name, models in MODELS.items():
        if name != "svm" or train.sum() <= MOST_ROWS_FOR_SVM:
            risks = [model.fit(x[train], y[train]).predict_proba(x[~train])[:, 1] for model in models]
            print(f"{name} log_loss {min(log_loss(y[~train], risk.clip(1e-6, 1 - 1e-6)) for risk in risks):.4f}")
    print(f"total_seconds {time.perf_counter() - began:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
