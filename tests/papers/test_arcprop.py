"""Bailey's section 5: ARCprop's termination and its two endings."""

import numpy as np
import pytest
from objectives import classification, narrow_pit, narrow_valley, terraces, wavy_bowl

from neuralnet_py import ConvergenceWarning, minimize, train
from neuralnet_py.reproduce.training import is_accepted


def accepted_errors(trace):
    """Before the last step, which no test of decrease applies to."""
    return trace.error[is_accepted(trace) & (trace.step < trace.step.max())]


def test_it_terminates_on_random_bounded_objectives_and_never_accepts_a_rise():
    outcomes, rejections = set(), 0
    for seed in range(200):
        generator = np.random.default_rng(seed)
        size = int(generator.integers(1, 7))
        result = minimize(
            (wavy_bowl, terraces)[seed % 2](seed, size),
            generator.normal(scale=3, size=size),
            "arcprop",
            learningrate_limit=[(1e-10, 0.1), (1e-6, 50), (1e-2, 1)][seed % 3],
            trace=True,
        )
        assert len(result.trace) == result.nfev
        assert (np.diff(accepted_errors(result.trace)) < 0).all(), seed
        outcomes.add(result.outcome)
        rejections += result.rejections
    assert outcomes == {"threshold", "bracketed"}
    assert rejections > 0


def test_a_network_never_accepts_a_rise():
    fit = train(
        *classification(0), 4, algorithm="arcprop", linear_output=False, rep=5, seed=1, trace=True
    )
    assert any(run.rejections for run in fit.runs)
    for run in fit.runs:
        assert run.converged
        assert len(run.trace) == run.steps
        assert (np.diff(accepted_errors(run.trace)) < 0).all()


def test_case_ii_returns_the_last_accepted_point_unconverged():
    result = minimize(
        narrow_valley, [12, 1e-9], "arcprop", learningrate_limit=(1e-6, 50), trace=True
    )
    assert (result.outcome, result.success, result.nfev) == ("bracketed", False, 19)
    error, gradient = narrow_valley(result.x)
    assert result.fun == error == accepted_errors(result.trace).iloc[-1]
    assert result.jac.tolist() == gradient


def test_case_i_can_accept_an_uphill_step():
    result = minimize(narrow_pit, [0.005], "arcprop")
    assert (result.outcome, result.nfev) == ("threshold", 2)
    assert result.fun > narrow_pit([0.005])[0]


def test_a_bracketed_network_says_why_it_has_not_converged():
    with pytest.warns(ConvergenceWarning, match="bracketed"):
        fit = train(
            *classification(0), 2, algorithm="arcprop", learningrate_limit=(0.05, 0.1), seed=1
        )
    (run,) = fit.runs
    assert (run.outcome, run.converged) == ("bracketed", False)
    assert run.reached_threshold > 0.01
