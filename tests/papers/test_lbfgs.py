"""L-BFGS follows its definition, and does as well as SciPy's."""

import numpy as np
import pytest
from objectives import classification, wavy_bowl
from scipy import optimize

from neuralnet_py import minimize, objective, train
from neuralnet_py.reproduce.training import is_accepted


def rosenbrock(x):
    return optimize.rosen(x), optimize.rosen_der(x)


def accepted_path(function, start, pairs):
    trace = minimize(
        function, start, "lbfgs", threshold=1e-4, control={"pairs": pairs}, trace="weights"
    ).trace
    points = trace[is_accepted(trace)].iloc[:, -len(start) :].to_numpy()
    errors, gradients = map(np.array, zip(*map(function, points), strict=True))
    return points, errors, gradients


def inverse_hessian(steps, changes):
    """BFGS's update, as whole matrices, from the usual multiple of the identity."""
    identity = np.eye(steps.shape[1])
    inverse = identity * (steps[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for s, y in zip(steps, changes, strict=True):
        projection = identity - np.outer(s, y) / (s @ y)
        inverse = projection @ inverse @ projection.T + np.outer(s, s) / (s @ y)
    return inverse


@pytest.mark.parametrize("pairs", [1, 3, 40])
@pytest.mark.parametrize("size", [2, 7, 19])
def test_each_step_has_the_bfgs_direction_and_meets_wolfes_conditions(pairs, size):
    start = np.random.default_rng(size).normal(size=size)
    points, errors, gradients = accepted_path(wavy_bowl(size, size), start, pairs)
    steps, changes = np.diff(points, axis=0), np.diff(gradients, axis=0)
    assert len(steps) > 4
    # The last point ended the run by its gradient, before any search could judge it.
    for at, step in enumerate(steps[:-1]):
        kept = slice(max(0, at - pairs), at)
        inverse = inverse_hessian(steps[kept], changes[kept]) if at else np.eye(size)
        direction = -inverse @ gradients[at]
        unit, expected = (vector / np.linalg.norm(vector) for vector in (step, direction))
        np.testing.assert_allclose(unit, expected, atol=1e-6)
        slope = gradients[at] @ step
        assert errors[at + 1] <= errors[at] + 1e-4 * slope
        assert gradients[at + 1] @ step >= 0.9 * slope


@pytest.mark.parametrize("size", [2, 10, 50])
def test_it_reaches_scipys_minimum_in_about_as_many_evaluations(size):
    start = np.tile([-1.2, 1], size // 2)
    options = {"gtol": 1e-6, "ftol": 0, "maxcor": 40}
    theirs = optimize.minimize(rosenbrock, start, jac=True, method="L-BFGS-B", options=options)
    ours = minimize(rosenbrock, start, "lbfgs", threshold=1e-6)
    assert ours.success
    np.testing.assert_allclose(ours.x, theirs.x, atol=1e-5)
    assert ours.nfev <= 1.25 * theirs.nfev


@pytest.mark.parametrize("hidden", [0, 3])
def test_on_a_network_it_finds_a_minimum_that_scipy_cannot_improve(hidden):
    x, flags = classification(1)
    y, options = np.eye(3)[flags.sum(axis=1).astype(int)], {"output_act_fct": "softmax", "decay": 1}
    (run,) = train(x, y, hidden, algorithm="lbfgs", threshold=1e-6, seed=1, **options).runs
    network = objective(x, y, hidden, **options)
    # Without a hidden layer there is one minimum, which SciPy must find from anywhere.
    start = run.flat_weights + 0.01 if hidden else network.start(seed=2)
    strict = {"gtol": 1e-6, "ftol": 0}
    theirs = optimize.minimize(network, start, jac=True, method="L-BFGS-B", options=strict)
    assert run.converged
    assert network(run.flat_weights)[0] == pytest.approx(theirs.fun, rel=1e-9)


def test_a_run_that_is_cut_short_keeps_its_lowest_accepted_point():
    whole = minimize(rosenbrock, [-1.2, 1], "lbfgs", trace=True)
    assert whole.rejections > 0
    for steps in range(1, whole.nfev):
        result = minimize(rosenbrock, [-1.2, 1], "lbfgs", stepmax=steps)
        seen = whole.trace[:steps]
        assert result.fun == rosenbrock(result.x)[0] <= seen.error[is_accepted(seen)].min()
