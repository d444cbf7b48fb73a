"""The arguments that neuralnet lacks, each against an independent reference."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression, Ridge

from neuralnet_py import ConvergenceWarning, algorithms, minimize, neuralnet, objective, train

pytestmark = pytest.mark.filterwarnings("error")

TIGHT = {"algorithm": "lbfgs", "threshold": 1e-6, "seed": 1}
BUDGET = {"control": {"at_stepmax": "stop"}, "threshold": 0, "seed": 1}
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(80, 3))
Y = X @ [1, -2, 0.5] + RANDOM.normal(size=80) + 3
KIND = np.array(["p", "q", "r"])[(X + RANDOM.normal(size=X.shape)).argmax(axis=1)]
COUNTS = RANDOM.integers(0, 4, 80)


def close(ours, theirs, tolerance=1e-5):
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("weights", [None, COUNTS / 2])
@pytest.mark.parametrize("decay", [0, 7])
def test_decay_and_weights_are_those_of_ridge_regression(decay, weights):
    run = train(X, Y, 0, decay=decay, sample_weight=weights, **TIGHT).run()
    ridge = Ridge(decay).fit(X, Y, weights)
    close(run.flat_weights, [ridge.intercept_, *ridge.coef_])
    close(run.error, np.sum((1 if weights is None else weights) * (ridge.predict(X) - Y) ** 2) / 2)


@pytest.mark.parametrize("scale", [False, True])
def test_weights_count_as_repeated_rows(scale):
    options = {"stepmax": 15, "output_act_fct": "softmax", "scale": scale, **BUDGET}
    weighted = train(X, KIND, 3, sample_weight=COUNTS, **options)
    repeated = train(X.repeat(COUNTS, 0), KIND.repeat(COUNTS), 3, **options)
    close(weighted.predict(X), repeated.predict(X), 1e-9)


def test_softmax_is_multinomial_regression():
    fit = train(X, KIND, 0, output_act_fct="softmax", decay=0.5, **TIGHT)
    reference = LogisticRegression(C=2, tol=1e-10).fit(X, KIND)
    close(fit.predict(X), reference.predict_proba(X))
    close(fit.predict(X, type="prob"), fit.predict(X), 1e-15)
    assert set(fit.predict(X * 1e300).ravel()) == {0, 1}


def test_scale_is_scaling_by_hand():
    raw, target = X * [1e4, 1, 1e-3] + [2000, 0, 1], Y * 500 + 1e5

    def standard(values):
        return (values - values.mean(axis=0)) / values.std(axis=0)

    ours = train(raw, target, 3, scale=True, decay=0.1, stepmax=15, **BUDGET)
    by_hand = train(standard(raw), standard(target), 3, decay=0.1, stepmax=15, **BUDGET)
    close(ours.predict(raw), by_hand.predict() * target.std() + target.mean(), 1e-9)
    close(ours.run().error, (ours.residuals() ** 2).sum() / 2, 1e-9)


def test_a_constant_column_or_response_is_harmless_to_scale():
    padded = np.column_stack([X, np.full(80, 0.1)])
    close(train(padded, Y, 0, scale=True, **TIGHT).predict(), train(X, Y, 0, **TIGHT).predict())
    close(train(X, np.full(80, 7.0), 0, scale=True, **TIGHT).predict(), 7)


@pytest.mark.parametrize("validation", [0.25, np.arange(80) < 20, range(20)])
def test_validation_keeps_the_best_step_of_the_trace(validation):
    fit = train(X, Y, 10, validation=validation, control={"patience": 9}, trace="weights", seed=1)
    run, held = fit.run(), fit.training.held_out
    best = run.trace.loc[run.trace.validation_error.idxmin()]
    assert (run.outcome, run.converged, held.sum()) == ("validation", True, 20)
    assert (run.best_step, run.steps) == (best.step, best.step + 9)
    assert best[fit.weight_names].tolist() == run.flat_weights.tolist()
    close(run.validation_error, (fit.residuals()[held] ** 2).sum() / 2, 1e-9)
    without = train(X[~held], Y[~held], 10, stepmax=run.best_step, **BUDGET)
    close(run.flat_weights, without.run().flat_weights, 1e-9)


def test_a_share_is_stratified_and_a_lone_row_stays_in_training():
    kind = np.array(["rare", *["p"] * 59, *["q"] * 20])
    held = train(X, kind, output_act_fct="softmax", validation=0.25, seed=1).training.held_out
    assert (held[0], held[60:].sum()) == (False, 5)


def test_the_best_repetition_is_judged_on_the_validation_rows():
    fit = train(X, Y, 10, validation=0.3, rep=6, seed=1)
    table = fit.summary()
    assert table.validation_error.idxmin() != table.error.idxmin()
    assert fit.run("best") is fit.runs[table.validation_error.idxmin()]


def test_weights_and_validation_rows_follow_the_rows_that_are_kept(fingerprint):
    data = pd.DataFrame({"y": Y, "a": X[:, 0], "w": COUNTS + 1.0, "held": np.arange(80) % 4 == 0})
    data.loc[[1, 8, 30], "a"] = np.nan
    options = {"sample_weight": "w", "seed": 1}
    omitted = neuralnet("y ~ a", data, 2, na_action="omit", validation=data.held, **options)
    clean = data.dropna()
    dropped = neuralnet("y ~ a", clean, 2, validation=clean.held, **options)
    assert fingerprint(omitted) == fingerprint(dropped)
    assert omitted.index.equals(clean.index)


def test_lbfgs_finds_scipys_minimum_in_as_few_evaluations():
    function = objective(X, KIND, 2, output_act_fct="softmax", decay=1)
    options = {"gtol": 1e-5, "ftol": 0}
    theirs = optimize.minimize(
        function, function.start(1), jac=True, method="L-BFGS-B", options=options
    )
    ours = minimize(function, function.start(1), "lbfgs", threshold=1e-5)
    assert ours.success
    close(ours.fun, theirs.fun, 1e-8)
    assert ours.nfev < 1.5 * theirs.nfev


def test_repetitions_are_averaged():
    fit = train(X, KIND, 2, output_act_fct="softmax", decay=0.1, rep=3, seed=1)
    first, second, third = (fit.predict(X, rep=at) for at in range(3))
    assert (fit.predict(X, rep="mean") == (first + second + third) / 3).all()
    for several in ([0, 2], (0, -1), np.array([0, 2]), range(0, 3, 2)):
        assert (fit.predict(X, rep=several) == (first + third) / 2).all()
    assert (fit.predict(rep="mean", type="class").codes == (first + second + third).argmax(1)).all()
    with pytest.raises(ValueError, match="one 'rep'"):
        fit.predict(rep="mean", all_units=True)


def test_the_mean_leaves_out_runs_that_failed():
    steps = sorted(run.steps for run in train(X, Y, 1, rep=3, seed=1).runs)
    with pytest.warns(ConvergenceWarning):
        fit = train(X, Y, 1, rep=3, seed=1, stepmax=steps[1])
    assert (fit.predict(rep="mean") == fit.predict(rep=list(fit.result_matrix))).all()
    assert len(fit.weights) == 2


def test_a_run_that_was_stopped_on_purpose_is_usable():
    fit = train(X, Y, 3, stepmax=5, **BUDGET)
    assert (fit.run().outcome, fit.run().usable, fit.converged) == ("budget", True, False)
    assert (len(fit.weights), list(fit.result_matrix)) == (1, [0])
    assert fit.resume(9).run().steps == 9


@pytest.mark.parametrize("algorithm", algorithms())
def test_all_together_resume_and_spread_to_the_same_bytes(fingerprint, algorithm):
    warnings.simplefilter("ignore", ConvergenceWarning)  # one rule of the papers diverges
    options = {"decay": 0.1, "sample_weight": COUNTS, "scale": True, "validation": 0.2, **BUDGET}
    options |= {"algorithm": algorithm, "output_act_fct": "softmax", "trace": "weights", "rep": 3}
    if algorithm in ("backprop", "jacobs", "shocking"):
        options["learningrate"] = 0.01
    whole = train(X * 100, KIND, 3, stepmax=40, threads=1, **options)
    first = train(X * 100, KIND, 3, stepmax=7, threads=3, **options)
    resumed = pickle.loads(pickle.dumps(first)).resume(40, n_jobs=1)
    assert fingerprint(resumed) == fingerprint(whole)
    assert resumed.summary().equals(whole.summary())
    assert resumed.runs[2].trace.equals(whole.runs[2].trace)


def test_sparse_inputs_give_the_dense_fit():
    dense = np.where(X > 0, X, 0)
    options = {"scale": True, "decay": 0.1, "stepmax": 15, **BUDGET}
    fit, expected = (train(inputs, Y, 3, **options) for inputs in (sparse.csc_array(dense), dense))
    close(fit.predict(sparse.coo_array(dense)), expected.predict(), 1e-9)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"sample_weight": -COUNTS}, "'sample_weight'"),
        ({"sample_weight": 0 * COUNTS}, "'sample_weight'"),
        ({"output_act_fct": "softmax"}, "softmax"),
        ({"y": KIND, "output_act_fct": "softmax", "err_fct": "sse"}, "softmax"),
        ({"y": KIND, "act_fct": "softmax"}, "softmax"),
        ({"y": X, "output_act_fct": "softmax"}, "softmax"),
        ({"validation": np.ones(80, bool)}, "'validation'"),
        ({"validation": np.zeros(80, bool)}, "'validation'"),
        ({"validation": np.ones(79, bool)}, "'validation'"),
        ({"linear_output": True, "output_act_fct": "logistic"}, "contradicts"),
        ({"validation": COUNTS % 2}, "'validation'"),
        ({"validation": 0.001}, "'validation'"),
        ({"control": {"patience": 5}}, "patience"),
        ({"algorithm": "lbfgs", "learningrate": 0.1}, "'learningrate'"),
        ({"algorithm": "jacobs", "learningrate_factor": (0.5, 1.1)}, "'learningrate_factor'"),
    ],
)
def test_bad_input_is_named(options, named):
    with pytest.raises(ValueError, match=named):
        train(**{"X": X, "y": Y} | options)


def test_a_stray_validation_row_does_not_stop_training(frame):
    frame.loc[0, "c"] = 99999
    options = {"hidden": 3, "scale": True, "sample_weight": "b", "seed": 1}
    with_it = neuralnet("y ~ a + c", frame, validation=np.arange(15), **options).runs[0]
    without = neuralnet("y ~ a + c", frame[1:], validation=np.arange(14), **options).runs[0]
    assert with_it.validation_error == without.validation_error
    assert (with_it.flat_weights == without.flat_weights).all()
