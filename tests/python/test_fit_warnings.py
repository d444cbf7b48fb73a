import warnings

import numpy as np
import pytest

from neuralnet_py import ConvergenceWarning, FitWarning, neuralnet, train


def test_a_sound_fit_warns_of_nothing(frame):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert neuralnet("y ~ a + f", frame, 2, seed=1).converged


def test_some_repetitions_fail_and_all_are_kept(xor):
    steps = [run.steps for run in neuralnet("y ~ .", xor, 3, rep=4, seed=42).runs]
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 of 4 repetition") as caught:
        fit = neuralnet("y ~ .", xor, 3, rep=4, seed=42, stepmax=sorted(steps)[1])
    assert caught[0].filename == __file__
    kept = sorted(np.argsort(steps)[:2])
    assert [at for at, run in enumerate(fit.runs) if run.converged] == kept
    assert list(fit.result_matrix.columns) == kept
    assert fit.run() is fit.runs[kept[0]]


@pytest.mark.parametrize("algorithm", ["sag", "slr"])
def test_a_stall_suggests_other_algorithms(algorithm):
    with pytest.warns(ConvergenceWarning, match=r"stalled.*arcprop.*rprop\+"):
        fit = train([-1, 1], [-1, 1], 0, algorithm=algorithm, startweights=[0.8, 1.8], stepmax=1e4)
    assert fit.runs[0].stalled


def test_running_out_of_steps_is_no_stall(xor):
    with pytest.warns(ConvergenceWarning, match="resume") as caught:
        neuralnet("y ~ .", xor, 3, algorithm="sag", stepmax=5, seed=1)
    assert "stalled" not in str(caught[0].message)


def test_bracketing_says_why(frame):
    options = {"threshold": 1e-9, "learningrate_limit": (0.01, 1), "seed": 1}
    with pytest.warns(ConvergenceWarning, match="bracketed a minimum"):
        fit = neuralnet("y ~ a", frame, algorithm="arcprop", **options)
    assert fit.runs[0].outcome == "bracketed"


def test_divergence_names_the_step(frame):
    with pytest.warns(ConvergenceWarning, match="non-finite, at step") as caught:
        fit = neuralnet("y ~ a", frame, 0, algorithm="backprop", learningrate=10, seed=1)
    assert fit.runs[0].outcome == "non-finite"
    assert f"step {fit.runs[0].steps}." in str(caught[0].message)


@pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
def test_cross_entropy_never_converges_to_nan(frame):
    fit = neuralnet("flag ~ a", frame, err_fct="ce", rep=20, threshold=0.2, seed=1)
    assert any(run.outcome == "non-finite" for run in fit.runs)
    assert all(np.isfinite(run.error) for run in fit.runs if run.converged)


def test_cross_entropy_needs_a_binary_response(frame):
    with pytest.raises(ValueError, match="ce"):
        neuralnet("y ~ a", frame, err_fct="ce", linear_output=False)


def test_saturating_to_a_constant(frame):
    with pytest.warns(FitWarning, match="saturated"):
        neuralnet("I(30 * y) ~ I(100 + 400 * a) + I(100 + 200 * b)", frame, 3, seed=1)


def test_targets_out_of_reach(frame):
    with pytest.warns(FitWarning, match="outside the range of the output"):
        neuralnet("I(2 * y) ~ a", frame, linear_output=False, seed=1)


def test_constants_without_exclude(frame):
    with pytest.warns(FitWarning, match="'constant_weights' has no effect"):
        neuralnet("y ~ a", frame, constant_weights=[1], seed=1)
