import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import (
    load_breast_cancer,
    load_diabetes,
    load_iris,
    load_wine,
    make_classification,
    make_multilabel_classification,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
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
    [
        (NeuralNetClassifier, load_wine, 0.95),
        (NeuralNetClassifier, load_breast_cancer, 0.96),
        (NeuralNetRegressor, load_diabetes, 0.4),
    ],
)
def test_defaults_do_well_on_unscaled_data(estimator, loader, least):
    assert cross_val_score(estimator(random_state=0), *loader(return_X_y=True)).mean() > least


@pytest.mark.parametrize("early_stopping", [False, True])
def test_a_year_column_does_no_harm(early_stopping):
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(1990, 2025, 200), random.normal(size=200)])
    y = 0.1 * X[:, 0] + X[:, 1] + random.normal(0, 0.3, 200)
    for seed in range(30):
        model = NeuralNetRegressor(early_stopping=early_stopping, random_state=seed)
        assert model.fit(X, y).score(X, y) > 0.9


def test_a_stray_value_does_no_harm_wherever_the_split_puts_it():
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 3))
    y = X[:, 0] + np.sin(2 * X[:, 1]) + random.normal(0, 0.3, 150)
    X[0, 2] = 99999
    for seed in range(30):
        assert NeuralNetRegressor(random_state=seed).fit(X, y).score(X[1:], y[1:]) > 0.85


def test_four_rows_are_enough_to_learn_xor():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert NeuralNetClassifier(random_state=0).fit(X, y).predict(X).tolist() == y
    assert NeuralNetRegressor(random_state=0).fit(X, y).score(X, y) > 0.95


def test_grid_search_and_pickle():
    X, y = load_iris(return_X_y=True, as_frame=True)
    grid = {"neuralnetclassifier__hidden": [0, (4, 4)], "neuralnetclassifier__rep": [1, 2]}
    pipeline = make_pipeline(StandardScaler(), NeuralNetClassifier(random_state=0))
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.93
    assert (pickle.loads(pickle.dumps(search)).predict_proba(X) == search.predict_proba(X)).all()


def test_early_stopping_keeps_the_best_step():
    X, y = make_classification(300, flip_y=0.3, random_state=1)
    options = {"early_stopping": True, "n_iter_no_change": 7, "scale": False, "random_state": 0}
    model = NeuralNetClassifier(**options).fit(X, y)
    assert model.n_iter_ == np.argmin(model.validation_errors_) + 1
    assert len(model.validation_errors_) == model.n_iter_ + 7
    on_all_rows = NeuralNetClassifier(
        **options | {"early_stopping": False, "max_iter": model.n_iter_}
    )
    assert (on_all_rows.fit(X, y).predict_proba(X) == model.predict_proba(X)).all()


def test_without_refit_the_weights_are_those_that_were_validated():
    X, y = make_classification(300, flip_y=0.3, random_state=0)
    model = NeuralNetClassifier(early_stopping=True, refit=False, random_state=0).fit(X, y)
    by_part = 60 * min(model.validation_errors_) + 240 * model.loss_
    assert by_part == pytest.approx(log_loss(y, model.predict_proba(X), normalize=False))


def test_a_class_with_one_row_does_not_prevent_early_stopping():
    X, y = load_iris(return_X_y=True)
    y[0] = 3
    assert NeuralNetClassifier(early_stopping="auto", random_state=0).fit(X, y).validation_errors_


def test_running_out_of_steps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        NeuralNetClassifier(max_iter=2).fit(*load_iris(return_X_y=True))


def test_the_fitted_network_can_be_saved_with_its_target_scaling(tmp_path):
    X, y = load_diabetes(return_X_y=True)
    model = NeuralNetRegressor(random_state=0).fit(scale(X), y)
    model.fit_.save(tmp_path / "model.json")
    saved = load(tmp_path / "model.json").predict(scale(X))
    assert (saved[:, 0] == model.predict(scale(X))).all()


@pytest.mark.parametrize("name", NeuralNetClassifier().get_params())
@pytest.mark.parametrize("value", [-1, np.nan, "nonsense"])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"'{name}'"):
        NeuralNetClassifier(**{name: value}).fit([[0], [1]], [0, 1])


def test_the_classifiers_network_gives_its_probabilities(tmp_path):
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = NeuralNetClassifier(max_iter=5, random_state=0).fit(X, y + 10)
    model.fit_.save(tmp_path / "model.json")
    saved = load(tmp_path / "model.json")
    assert (saved.predict(X, type="prob").to_numpy() == model.predict_proba(X)).all()
    assert list(saved.predict(X, type="class")) == model.predict(X).tolist()


@pytest.mark.parametrize("class_weight", ["balanced", {0: 5, 2: 0.5}])
def test_class_weights_are_those_of_logistic_regression(class_weight):
    X, y = make_classification(
        200, n_informative=4, n_classes=3, weights=[0.1, 0.3], random_state=0
    )
    weights, shared = np.arange(200) % 3, {"class_weight": class_weight, "tol": 1e-8}
    ours = NeuralNetClassifier(0, decay=1, scale=False, **shared).fit(X, y, weights)
    if class_weight == "balanced":  # before 1.7, scikit-learn balanced the unweighted rows
        shared["class_weight"] = dict(enumerate(weights.sum() / 3 / np.bincount(y, weights)))
    theirs = LogisticRegression(max_iter=1000, **shared).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


def test_several_labels_are_each_a_logistic_regression():
    X, labels = make_multilabel_classification(100, n_classes=3, random_state=0)
    model = NeuralNetClassifier(0, decay=1, scale=False, tol=1e-8, max_iter=2000).fit(
        X, sparse.csr_array(labels)
    )
    for at in range(3):
        theirs = LogisticRegression(tol=1e-8, max_iter=1000).fit(X, labels[:, at])
        expected = theirs.predict_proba(X)[:, 1]
        np.testing.assert_allclose(model.predict_proba(X)[:, at], expected, atol=1e-5)
        assert (model.predict(X)[:, at] == theirs.predict(X)).all()


def test_a_warm_start_goes_on_from_the_last_weights():
    X, y = load_wine(return_X_y=True)
    model = NeuralNetClassifier(max_iter=3, warm_start=True, random_state=0).fit(X, y)
    weights, loss = model.fit_.coef().tolist(), model.loss_
    assert model.fit(X, y).loss_ < loss
    assert model.fit_.runs[0].flat_startweights.tolist() == weights
    assert model.fit(X[y < 2], y[y < 2]).classes_.tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match=r"'warm_start'.*new"):
        model.fit(X, y + 1)
    with pytest.raises(ValueError, match=r"'warm_start'.*'hidden'"):
        model.set_params(hidden=5).fit(X, y)


def test_sparse_input_is_never_made_dense(run_python):
    script = """
        import resource
        import numpy as np
        from scipy import sparse
        from neuralnet_py.sklearn import NeuralNetClassifier

        rows, random = 20_000, np.random.default_rng(0)
        y = random.integers(0, 2, rows)
        words = 2 * random.integers(0, rows // 2, (rows, 5)) + y[:, None]
        X = sparse.csr_array((np.ones(5 * rows), words.ravel(), np.arange(rows + 1) * 5))
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        score = NeuralNetClassifier(2, max_iter=10, random_state=0).fit(X, y).score(X, y)
        print(score > 0.99, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 2 * before)
    """
    assert run_python(script) == "True True\n"
