"""Scores and fit times beside scikit-learn's MLP, on its bundled data sets, as Markdown tables.

Usage: python -m benchmarks.estimators
"""

import warnings
from statistics import geometric_mean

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
COLUMNS = ["Ours", "MLP, adam", "MLP, lbfgs"]


def contenders(classify: bool) -> list[object]:
    ours = NeuralNetClassifier if classify else NeuralNetRegressor
    theirs = MLPClassifier if classify else MLPRegressor
    peers = [theirs(solver=solver, random_state=0) for solver in ("adam", "lbfgs")]
    if not classify:  # ours standardises the target itself, so the peers get that too
        peers = [TransformedTargetRegressor(peer, transformer=StandardScaler()) for peer in peers]
    return [ours(random_state=0, threads=1), *peers]


def measure(name: str) -> list[dict[str, np.ndarray]]:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    classify = name in CLASSIFICATION
    folds = (RepeatedStratifiedKFold if classify else RepeatedKFold)(**FOLDS)
    pipelines = [make_pipeline(StandardScaler(), estimator) for estimator in contenders(classify)]
    loss = "neg_log_loss" if classify else "neg_root_mean_squared_error"
    scoring = {"loss": loss, "score": "accuracy" if classify else "r2"}
    return [cross_validate(pipeline, X, y, cv=folds, scoring=scoring) for pipeline in pipelines]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        results = {name: measure(name) for name in CLASSIFICATION + REGRESSION}
    tables = {
        "Log loss or RMSE": (lambda result: -result["test_loss"].mean(), ".3g"),
        "Accuracy or R²": (lambda result: result["test_score"].mean(), ".3f"),
        "Fit time, ms": (lambda result: 1000 * np.median(result["fit_time"]), ".1f"),
    }
    for title, (figure, style) in tables.items():
        print(f"\n| {title} | {' | '.join(COLUMNS)} | Ours / adam |\n|---|" + "--:|" * 4)
        ratios = {}
        for name, row in results.items():
            figures = [figure(result) for result in row]
            ratios[name] = figures[0] / figures[1]
            cells = " | ".join(format(value, style) for value in figures)
            print(f"| {name} | {cells} | {ratios[name]:.3f} |")
        mean = geometric_mean(ratios[name] for name in CLASSIFICATION)
        print(f"| classifiers' geometric mean | | | | {mean:.3f} |")


if __name__ == "__main__":
    main()
