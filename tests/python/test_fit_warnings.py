import re
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes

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
    with pytest.warns(ConvergenceWarning, match="overshot, at step") as caught:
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


def test_constants_without_exclude(frame):
    with pytest.warns(FitWarning, match="'constant_weights' has no effect"):
        neuralnet("y ~ a", frame, constant_weights=[1], seed=1)


def test_a_fraction_of_a_unit_is_cut_off(frame):
    with pytest.warns(FitWarning, match="'hidden' is not whole, so it is taken as 6, 2"):
        assert neuralnet("y ~ a", frame, (20 / 3, 2), seed=1).hidden == (6, 2)
    with warnings.catch_warnings(action="error"):
        assert neuralnet("y ~ a", frame, 0.1 * 3 * 10, seed=1).hidden == (3,)


RAW = load_diabetes(as_frame=True, scaled=False).frame
LINE = pd.DataFrame({"x": [-1, 1], "y": [-1, 1]})
SCALED = {"formula": "scale(target) ~ scale(bmi) + scale(s5)", "data": RAW, "hidden": 2}
SCALE = ("scale=True", {"scale": True})
LBFGS = ("algorithm=\"lbfgs\" with some 'decay'", {"algorithm": "lbfgs", "decay": 0.1})
BINARY = SCALED | {"formula": "target > 140 ~ scale(bmi)"}

# For each cause: a call that has it, the advice in its warning, and that advice as arguments.
CAUSES = {
    "stalled": (
        {"formula": "y ~ x", "data": LINE, "hidden": 0, "algorithm": "sag", "stepmax": 1e4}
        | {"startweights": [0.8, 1.8]},
        'algorithm="arcprop"',
        {"algorithm": "arcprop"},
    ),
    "no-step-helps": (
        SCALED | {"algorithm": "arcprop", "learningrate_limit": (0.01, 1)},
        "a higher 'threshold'",
        {},
    ),
    "overflow": (
        {"formula": "target ~ I(1000 * s1)", "data": RAW, "act_fct": (np.exp, np.exp), "hidden": 3},
        *SCALE,
    ),
    "undefined-error": (
        BINARY | {"err_fct": "ce", "stepmax": 2e4},
        'output_act_fct="logistic"',
        {"output_act_fct": "logistic"},
    ),
    "rate-too-high": (
        SCALED | {"hidden": 0, "algorithm": "backprop", "learningrate": 0.01},
        "Lower 'learningrate', say to a tenth",
        {"learningrate": 0.001},
    ),
    "unscaled-inputs": (
        {"formula": "target ~ bmi + s1", "data": RAW, "hidden": 0, "stepmax": 500},
        *SCALE,
    ),
    "unscaled-response": (
        SCALED | {"formula": "target ~ scale(bmi)", "hidden": 0, "stepmax": 500},
        *SCALE,
    ),
    "flat-error": (SCALED | {"hidden": 5, "stepmax": 2000}, *LBFGS),
    "still-falling": (SCALED | {"stepmax": 99, "hidden": 1}, *LBFGS),
    "out-of-range": (
        SCALED | {"linear_output": False},
        "linear_output=True",
        {"linear_output": True},
    ),
    "saturated-inputs": (SCALED | {"formula": "target ~ bmi + s1 + bp"}, *SCALE),
    "saturated-response": (
        SCALED | {"formula": "target ~ scale(bmi)", "hidden": 1},
        *SCALE,
    ),
    "saturated": (
        SCALED | {"hidden": 1, "startweights": [30, 0, 0, 0, 0]},
        "other start weights",
        {"startweights": None},
    ),
    "worse-than-mean": (
        SCALED | {"formula": "I(target / 1e8) ~ scale(bmi)"},
        "Lower 'threshold' and add scale=True",
        {"threshold": 0.005, "scale": True},
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_following_the_advice_mends_the_fit(cause):
    call, advice, remedy = CAUSES[cause]
    with np.errstate(all="ignore"), pytest.warns(FitWarning, match=re.escape(advice)) as caught:
        assert neuralnet(**call, seed=1).runs[0].cause == cause
    remedies = [remedy] if remedy else []
    if named := re.search(r"such as (\S+)\.$", str(caught[0].message)):
        remedies.append({"threshold": float(named[1])})
    assert remedies
    for change in remedies:
        with warnings.catch_warnings(action="error"):
            assert neuralnet(**call | change, seed=1).converged
