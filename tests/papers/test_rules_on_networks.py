"""The new rules inside a network: options, excluded weights, threads and ordinary data."""

import numpy as np
import pytest
from objectives import classification
from sklearn import datasets
from sklearn.preprocessing import minmax_scale
from transcriptions import RULES

from neuralnet_py import minimize, train

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")


@pytest.mark.parametrize("algorithm", [*RULES, "lbfgs"])
def test_a_network_steps_as_minimize_does_on_its_error(algorithm):
    x, y = classification(1)
    inputs = np.column_stack([np.ones(len(x)), x])

    def objective(weights):
        misses = inputs @ weights - y[:, 0]
        return misses @ misses / 2, misses @ inputs

    start = np.array([0.3, -0.5, 0.2, 0.7])
    options = {"stepmax": 6, "learningrate": 0.01 if algorithm in ("jacobs", "shocking") else None}
    (run,) = train(x, y[:, 0], 0, algorithm=algorithm, startweights=start, **options).runs
    expected = minimize(objective, start, algorithm, **options).x
    np.testing.assert_allclose(run.flat_weights, expected, rtol=1e-6)


@pytest.mark.parametrize("algorithm", [*RULES, "lbfgs"])
def test_excluded_weights_stay_fixed_while_the_others_move(algorithm):
    (run,) = train(
        *classification(2),
        2,
        algorithm=algorithm,
        exclude=[2, 7, 10],
        constant_weights=[0.25, -1.5],
        stepmax=10,
        seed=3,
        trace="weights",
    ).runs
    history = run.trace.iloc[:, -run.flat_weights.size :].to_numpy()
    assert (history[:, [1, 6, 9]] == [0.25, -1.5, 0]).all()
    assert np.flatnonzero(np.ptp(history, axis=0) == 0).tolist() == [1, 6, 9]


@pytest.mark.parametrize("algorithm", [*RULES, "lbfgs"])
def test_the_number_of_threads_changes_no_byte(algorithm):
    options = {"algorithm": algorithm, "rep": 3, "stepmax": 200, "seed": 1}
    one, two = (train(*classification(3, 900), 5, threads=n, **options).runs for n in (1, 2))
    assert [run.flat_weights.tobytes() for run in one] == [
        run.flat_weights.tobytes() for run in two
    ]


@pytest.mark.parametrize(
    ("algorithm", "name", "value"),
    [
        ("arcprop", "delta", 1e-6),
        ("irprop+", "colour", "red"),
        ("grprop", "correct", "needed"),
        ("grprop", "pivot", "last"),
        ("grprop", "delta", -1),
        ("grprop-eq3", "correct", "never"),
        ("grprop-eq4", "delta", float("nan")),
        ("jacobs", "mri", 100),
        ("jacobs", "theta", 1.5),
        ("jacobs", "kappa", 0.5),
        ("jacobs", "phi", 2),
        ("jacobs", "max_rate", 0),
        ("jacobs", "tolerance", -0.1),
        ("lbfgs", "pairs", 0.5),
        ("shocking", "mri", -1),
        ("shocking", "mrs", -1),
        ("shocking", "mrs", "steep"),
    ],
)
def test_a_wrong_option_is_refused_by_name(algorithm, name, value):
    with pytest.raises(ValueError, match=name):
        train(*classification(0), algorithm=algorithm, control={name: value})


@pytest.mark.parametrize("algorithm", [*RULES, "lbfgs"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learningrate", 0.02),
        ("learningrate_limit", (1e-6, 0.03)),
        ("learningrate_factor", (0.2, 1.1)),
    ],
)
def test_every_argument_takes_effect_or_is_refused(algorithm, name, value):
    def weights(**arguments):
        fit = train(*classification(0), 2, algorithm=algorithm, stepmax=30, seed=1, **arguments)
        return fit.runs[0].flat_weights.tolist()

    if algorithm == "lbfgs" or (algorithm in ("jacobs", "shocking") and name != "learningrate"):
        with pytest.raises(ValueError, match=name):
            weights(**{name: value})
    else:
        assert weights(**{name: value}) != weights()


@pytest.mark.parametrize("algorithm", ["jacobs", "shocking"])
def test_tolerance_ends_a_run_as_soon_as_every_output_is_near_its_target(algorithm):
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], np.array([[0], [0], [0], [1]])
    options = {"algorithm": algorithm, "linear_output": False, "threshold": 0, "seed": 1}
    (run,) = train(x, y, 2, control={"tolerance": 0.1}, **options).runs
    (earlier,) = train(x, y, 2, stepmax=run.steps - 1, **options).runs
    assert (run.outcome, run.converged) == ("tolerance", True)
    assert np.abs(run.net_result - y).max() <= 0.1 < np.abs(earlier.net_result - y).max()


@pytest.mark.parametrize("algorithm", ["arcprop", "irprop+", "irprop-", "jacobs", "shocking"])
class TestDefaultsTrainOrdinaryData:
    def test_classification(self, algorithm):
        x, y = datasets.load_iris(return_X_y=True)
        fit = train(
            minmax_scale(x),
            np.eye(3)[y],
            3,
            algorithm=algorithm,
            linear_output=False,
            rep=3,
            seed=1,
        )
        for run in fit.runs:
            assert np.mean(run.net_result.argmax(axis=1) == y) > 0.95

    def test_regression(self, algorithm):
        x, y = map(minmax_scale, datasets.load_diabetes(return_X_y=True))
        for run in train(x, y, 3, algorithm=algorithm, rep=3, seed=1).runs:
            assert run.converged
            assert np.mean((run.net_result[:, 0] - y) ** 2) < 0.55 * y.var()
