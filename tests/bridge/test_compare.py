"""bridge.compare."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from neuralnet_py import bridge
from neuralnet_py.bridge import _compare

EASY = {"hidden": 2, "threshold": 0.05}


def test_every_field_is_reported(frame):
    report = bridge.compare("y ~ a + b", frame, seed=42, rep=2, likelihood=True, **EASY)
    assert report.identical
    assert (report.differences, report.first_difference, report.recoded) == ([], None, False)
    assert report.fields.keys() >= {
        *("weights", "startweights", "result.matrix", "net.result", "generalized.weights"),
        *("response", "covariate", "model.list", "predict", "compute"),
    }
    assert report.speedup == report.neuralnet_seconds / report.our_seconds
    assert "2 of 2 repetitions converged" in str(report)


def test_an_unconverged_run_is_compared():
    line = pd.DataFrame({"x": [-1, 1], "y": [-1, 1]})
    report = bridge.compare(
        "y ~ x", line, hidden=0, algorithm="sag", startweights=[0.8, 1.8], stepmax=10000
    )
    assert report.identical
    assert report.fit.runs[0].flat_weights.tolist() == [0.69675015664162332, 1.6967501566596048]


@pytest.mark.parametrize(
    ("formula", "recoded"),
    [
        ("kind ~ a + b", False),
        ("grade ~ a + count + flag", False),
        ('kind == "up" ~ a + b', False),
        ("y + size ~ . - colour - grade - kind", False),
        ("factor(count) ~ a + b", False),
        ("y ~ log(size) + a * colour", True),
        ("y ~ np.log(size)", True),
        ("cbind(y, size) ~ a", True),
    ],
)
def test_formulas(frame, formula, recoded):
    report = bridge.compare(formula, frame, hidden=2, threshold=0.5)
    assert (report.differences, report.recoded, report.fit.converged) == ([], recoded, True)


@pytest.mark.parametrize(
    "arguments",
    [
        {"learningrate_limit": {"max": 1, "min": 1e-6}},
        {"learningrate_factor": (0.4, 1.3)},
        {"startweights": [np.full((3, 2), 0.25), np.arange(3.0)[:, None]]},
        {"exclude": [[1, 1, 1], [2, 1, 1]], "constant_weights": [0.5]},
        {"exclude": [2], "startweights": np.arange(9) / 9},
        {"act_fct": "tanh", "output_act_fct": "tanh"},
        {"threads": 2, "trace": True, "control": {"pass": "exact"}},
    ],
    ids=lambda arguments: "+".join(arguments),
)
def test_pythons_spellings_reach_r(frame, arguments):
    assert bridge.compare("y ~ a + b", frame, **EASY, **arguments).differences == []


@pytest.mark.parametrize("step", [2, 3, 4, 5, 13])
def test_the_step_at_which_they_part(frame, monkeypatch, step):
    """Rates grow by 1.2 a step from 0.1, so a lower limit for R alone shows at a known step."""
    spell = _compare._r_arguments
    lower = {"learningrate.limit": (0.0, 0.1 * 1.2 ** (step - 2.5))}
    if step == 2:
        lower = {"algorithm": "backprop", "learningrate": 1e-6}
    monkeypatch.setattr(_compare, "_r_arguments", lambda *given: spell(*given) | lower)
    far = frame.assign(y=1000.0)
    report = bridge.compare("y ~ a", far, hidden=0, learningrate_limit=(1e-9, 50), stepmax=30)
    assert (report.identical, report.first_difference, report.repetition) == (False, step, 0)
    assert "weights" in report.differences
    assert f"parts at step {step}" in str(report)


def test_columns_outside_the_formula_may_hold_anything(frame):
    messy = frame.assign(pairs=[[1, 2]] * len(frame), wait=pd.Timedelta("1D"), nothing=None)
    assert bridge.compare("y ~ a + b", messy, **EASY).identical


def test_omitted_rows_are_kept_from_neuralnet_too(frame):
    gappy = frame.assign(a=frame.a.mask(frame.index == 3))
    assert bridge.compare("y ~ a + b", gappy, na_action="omit", **EASY).identical


def test_a_name_from_the_context_is_not_looked_up_in_r(frame):
    assert bridge.compare("y > pi ~ a + b", frame, context={"pi": 0.5}, threshold=0.5).identical


def test_ctrl_c_stops_the_real_neuralnet():
    program = """
import os, signal, threading
from neuralnet_py import bridge
data = dict(x=range(50), y=[0, 1, 1, 0, 1] * 10)
bridge.compare("y ~ x", data, stepmax=5)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    bridge.compare("y ~ x", data, hidden=3, threshold=0, stepmax=1e9)
except KeyboardInterrupt:
    print(bridge.compare("y ~ x", data, stepmax=500).identical)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60) == "True\n"
    )


def test_the_oracle_is_neuralnet_even_behind_our_backend_and_methods(frame, r):
    served = r("neuralnetc::use_backend(); getS3method('predict', 'nn')")
    r("""registerS3method("predict", "nn", function(...) stop("not neuralnet's"))""")
    try:
        assert bridge.compare("y ~ a + b", frame, **EASY).identical
    finally:
        r(
            """neuralnetc::use_backend(FALSE)
            registerS3method("predict", "nn", predict_nn)""",
            predict_nn=served,
        )


def test_rs_own_state_is_left_alone(frame, r):
    before = r("RNGkind('Wichmann-Hill'); set.seed(3); .Random.seed")
    try:
        assert bridge.compare("y ~ a + b", frame, **EASY).identical
        assert list(r(".Random.seed")) == list(before)
    finally:
        r("RNGkind('default')")


def test_the_callers_conversion_rules_do_not_matter(frame):
    from rpy2.robjects import default_converter, pandas2ri

    with (default_converter + pandas2ri.converter).context():
        report = bridge.compare("y ~ a + b", frame, **EASY)
        assert report.identical
        assert bridge.from_r(bridge.to_r(report.fit)).runs[0].error == report.fit.runs[0].error


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"algorithm": "arcprop"}, "algorithm"),
        ({"act_fct": "relu"}, "act_fct"),
        ({"act_fct": (np.sin, np.cos)}, "act_fct"),
        ({"decay": 0.1}, "decay"),
        ({"scale": True}, "scale"),
        ({"sample_weight": np.arange(60)}, "sample_weight"),
        ({"validation": 0.2}, "validation"),
        ({"control": {"starts": "small"}}, "control"),
        ({"control": {"at_stepmax": "stop"}}, "control"),
        ({"seed": 0.5}, "seed"),
        ({"hidden": -1}, "hidden"),
    ],
)
def test_what_cannot_be_compared_is_named(frame, arguments, named):
    with pytest.raises((ValueError, TypeError), match=named):
        bridge.compare("y ~ a", frame, **arguments)


@pytest.mark.parametrize(
    ("sabotage", "advice"),
    [
        ("sys.modules['rpy2'] = None", "pip install rpy2"),
        ("os.environ['PATH'] = ''; del os.environ['R_HOME']", "Install R"),
        ("os.environ['R_HOME'] = os.getcwd()", "Install R"),
    ],
)
def test_it_says_what_to_install(sabotage, advice, tmp_path):
    program = f"""
import os, sys
{sabotage}
from neuralnet_py import bridge
try:
    bridge.compare("y ~ x", dict(x=[0, 1], y=[0, 1]))
except ImportError as error:
    print(error)
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert advice in said
