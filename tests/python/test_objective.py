import numpy as np
import pytest
from scipy.optimize import approx_fprime

from neuralnet_py import load, minimize, objective, train

RANDOM = np.random.default_rng(0)
X, WEIGHTS = RANDOM.normal(size=(30, 2)), RANDOM.uniform(0, 2, 30)
Y, KIND = np.sin(X[:, 0]), np.resize(["p", "q", "r"], 30)


@pytest.mark.parametrize("extra", [{}, {"decay": 0.3, "sample_weight": WEIGHTS}])
@pytest.mark.parametrize(
    ("y", "head"),
    [
        (Y, {"act_fct": "tanh"}),
        (Y, {"act_fct": (np.sin, np.cos)}),
        (Y > 0, {"linear_output": False, "err_fct": "ce"}),
        (KIND, {"output_act_fct": "softmax"}),
    ],
)
def test_the_gradient_is_that_of_the_error(y, head, extra):
    function = objective(X, y, (3, 2), **head, **extra)
    start = function.start(1)
    differences = approx_fprime(start, lambda weights: function(weights)[0], 1e-7)
    np.testing.assert_allclose(function(start)[1], differences, atol=1e-4)


def test_minimizing_it_is_training(tmp_path):
    options = {"exclude": [2], "constant_weights": [0.5], "decay": 0.1}
    function, trained = objective(X, Y, 3, **options), train(X, Y, 3, seed=1, **options)
    result = minimize(function, function.start(1), "rprop+")
    assert (result.x.tolist(), result.jac[1]) == (trained.coef().tolist(), 0)
    assert (function.weight_names, function.size) == (trained.weight_names, 13)
    function.fit(result.x).save(tmp_path / "model.json")
    assert (load(tmp_path / "model.json").predict(X) == trained.predict(X)).all()


def test_each_call_has_its_own_gradient_and_checks_the_weights():
    function = objective(X, Y)
    assert (function(np.ones(5))[1] != function(np.zeros(5))[1]).all()
    assert np.isnan(function(np.full(5, np.nan))[0])
    with pytest.raises(ValueError, match=r"'weights'.*\(5,\)"):
        function(np.zeros(4))
