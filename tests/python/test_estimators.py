import pickle

import numpy as np
import pytest
from sklearn.datasets import (
    load_breast_cancer,
    load_diabetes,
    load_iris,
    load_wine,
    make_classification,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from neuralnet_py import load
from neuralnet_py.sklearn import NeuralNetClassifier, NeuralNetRegressor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@parametrize_with_checks([NeuralNetClassifier(), NeuralNetRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "loader", "least"),
    [(NeuralNetClassifier, load_wine, 0.95), (NeuralNetRegressor, load_diabetes, 0.4)],
)
def test_defaults_do_well(estimator, loader, least):
    pipeline = make_pipeline(StandardScaler(), estimator(random_state=0))
    assert cross_val_score(pipeline, *loader(return_X_y=True)).mean() > least


def test_grid_search_and_pickle():
    X, y = load_iris(return_X_y=True, as_frame=True)
    grid = {"neuralnetclassifier__hidden": [0, (4, 4)], "neuralnetclassifier__rep": [1, 2]}
    pipeline = make_pipeline(StandardScaler(), NeuralNetClassifier(random_state=0))
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.93
    assert (pickle.loads(pickle.dumps(search)).predict_proba(X) == search.predict_proba(X)).all()


def test_early_stopping_keeps_the_best_step():
    X, y = make_classification(300, flip_y=0.3, random_state=0)
    options = {"early_stopping": True, "n_iter_no_change": 7, "random_state": 0}
    model = NeuralNetClassifier(**options).fit(X, y)
    assert model.n_iter_ == np.argmin(model.validation_errors_) + 1
    assert len(model.validation_errors_) == model.n_iter_ + 7
    on_all_rows = NeuralNetClassifier(early_stopping=False, max_iter=model.n_iter_, random_state=0)
    assert (on_all_rows.fit(X, y).predict_proba(X) == model.predict_proba(X)).all()


def test_without_refit_the_weights_are_those_that_were_validated():
    X, y = make_classification(300, flip_y=0.3, random_state=0)
    model = NeuralNetClassifier(refit=False, random_state=0).fit(X, y)
    held = sum(np.bincount(y) // 5)
    by_part = held * min(model.validation_errors_) + (300 - held) * model.loss_
    outputs = model.fit_.predict(X, rep=0)
    assert by_part == pytest.approx(-np.log(np.where(np.eye(2)[y], outputs, 1 - outputs)).sum())


def test_a_class_with_one_row_does_not_prevent_early_stopping():
    X, y = load_iris(return_X_y=True)
    y[0] = 3
    assert NeuralNetClassifier(random_state=0).fit(scale(X), y).validation_errors_


def test_running_out_of_steps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        NeuralNetClassifier(max_iter=2).fit(*load_iris(return_X_y=True))


def test_the_fitted_network_can_be_saved_with_its_target_scaling(tmp_path):
    X, y = load_diabetes(return_X_y=True)
    model = NeuralNetRegressor(random_state=0).fit(scale(X), y)
    model.fit_.save(tmp_path / "model.json")
    saved = load(tmp_path / "model.json").predict(scale(X), rep=0)
    assert (saved[:, 0] == model.predict(scale(X))).all()


@pytest.mark.parametrize("name", NeuralNetRegressor().get_params())
@pytest.mark.parametrize("value", [-1, np.nan, "nonsense"])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"'{name}'"):
        NeuralNetRegressor(**{name: value}).fit([[0], [1]], [0, 1])


def test_infinite_validation_errors_do_not_stop_training():
    X, y = load_breast_cancer(return_X_y=True)
    model = NeuralNetClassifier(random_state=1).fit(X, y)
    assert np.isinf(model.validation_errors_[: model.n_iter_no_change + 1]).all()
    assert model.score(X, y) > 0.9


def test_stopping_early_on_a_hopeless_network_warns():
    X, y = load_diabetes(return_X_y=True)
    with pytest.warns(ConvergenceWarning, match="worse than a constant"):
        NeuralNetRegressor(n_iter_no_change=1, random_state=0).fit(X * 1e4 + 1e6, y)
