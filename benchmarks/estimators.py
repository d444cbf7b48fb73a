"""Scores and fit times beside scikit-learn's MLP, on its bundled data sets, as a Markdown table.

Usage: python -m benchmarks.estimators
"""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, cross_validate
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from neuralnet_py.sklearn import NeuralNetClassifier, NeuralNetRegressor

CLASSIFICATION = ["iris", "wine", "breast_cancer", "digits"]
REGRESSION = ["diabetes"]
FOLDS = {"n_splits": 5, "n_repeats": 2, "random_state": 0}
COLUMNS = ["Data", "Ours", "Ours, no early stopping", "MLP, adam", "MLP, lbfgs"]


def contenders(classify: bool) -> list[object]:
    ours = NeuralNetClassifier if classify else NeuralNetRegressor
    theirs = MLPClassifier if classify else MLPRegressor
    peers = [theirs(solver=solver, random_state=0) for solver in ("adam", "lbfgs")]
    if not classify:  # ours standardises the target itself, so the peers get that too
        peers = [TransformedTargetRegressor(peer, transformer=StandardScaler()) for peer in peers]
    stopping = ("auto", False)
    return [*(ours(early_stopping=early, random_state=0, threads=1) for early in stopping), *peers]


def measure(name: str) -> list[str]:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    classify = name in CLASSIFICATION
    folds = (RepeatedStratifiedKFold if classify else RepeatedKFold)(**FOLDS)
    cells = [f"{name} ({'accuracy' if classify else 'R²'})"]
    for estimator in contenders(classify):
        result = cross_validate(make_pipeline(StandardScaler(), estimator), X, y, cv=folds)
        milliseconds = 1000 * np.median(result["fit_time"])
        cells.append(f"{result['test_score'].mean():.3f}, {milliseconds:.0f} ms")
    return cells


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    with threadpool_limits(1):
        for name in CLASSIFICATION + REGRESSION:
            print("| " + " | ".join(measure(name)) + " |", flush=True)


if __name__ == "__main__":
    main()
