"""Every argument refuses negative, NaN, fractional, empty and wrongly typed values by name."""

import inspect
import math

import numpy as np
import pytest

from neuralnet_py import ConvergenceWarning, neuralnet, train

NAN = math.nan
NEVER_RIGHT = ["nonsense", "", "a\0b", object(), 1j, [None], [[1], [1, 2]]]
NOT_A_COUNT = [-1, 0, 2.5, NAN, [], True, 10**400]
NOT_A_FLAG = [-1, 1, 0.5, NAN, [], None]
NOT_A_FUNCTION = [-1, NAN, [], ("tanh", "tanh"), (abs,), abs]

BAD = {
    "hidden": [-1, NAN, math.inf, None, True, [2, 0], [[2, 2]], 10**400, [1] * 1001],
    "threshold": [-1, NAN, [], None, True],
    "stepmax": [-1, 0, NAN, [], None, True],
    "rep": [*NOT_A_COUNT, None, 10**6 + 1],
    "startweights": [-1, [], [NAN] * 5, [math.inf] * 5, np.ones((5, 1, 1)), [True] * 5],
    "learningrate_limit": [1, [], (NAN, 1), (1, 2, 3), {"min": 1, "top": 2}],
    "learningrate_factor": [1, [], (-1, 1.2), (0.5, NAN), {"min": 0.5, "max": 1.2}],
    "learningrate": [NAN, [], True],
    "lifesign": [-1, NAN, [], None],
    "lifesign_step": [*NOT_A_COUNT, None],
    "algorithm": [-1, NAN, [], None],
    "err_fct": NOT_A_FUNCTION,
    "act_fct": [*NOT_A_FUNCTION, None],
    "output_act_fct": NOT_A_FUNCTION,
    "linear_output": NOT_A_FLAG[:-1],
    "likelihood": NOT_A_FLAG,
    "progress": NOT_A_FLAG,
    "trace": NOT_A_FLAG,
    "exclude": [-1, 0, 6, 2.5, NAN, [[1, 1]], [[3, 1, 1]], [True], [1, 2, 3, 4, 5]],
    "constant_weights": [NAN, math.inf, [1, 2]],
    "decay": [-1, NAN, math.inf, [], None, True],
    "sample_weight": [-1, [], [1, 1, 1], [1, 1, 1, NAN], [1, 1, 1, -1], [0] * 4],
    "scale": NOT_A_FLAG,
    "validation": [-1, 0, 1, 1.5, NAN, [], True, [4], [-1], [0.5], [True, False]],
    "na_action": [-1, NAN, [], None],
    "control": [-1, NAN, [], {1: 2}, {"pass": None}, {"pass": "a\0"}, {"trace_rows": [1]}],
    "threads": [*NOT_A_COUNT, 257],
    "seed": [2.5, NAN, [], True, 2**31],
    "n_jobs": [0, 2.5, NAN, [], True],
    "context": [-1, NAN, []],
    "formula": [-1, NAN, [], None],
    "data": [-1, NAN, [], {}, None, np.ones((4, 3)), {"y": [], "a": []}, {"y": [1], "a": [1, 2]}],
}


def test_every_argument_is_tried():
    arguments = {*inspect.signature(train).parameters, *inspect.signature(neuralnet).parameters}
    assert arguments - {"X", "y"} == set(BAD)


@pytest.mark.parametrize("name", BAD)
def test_training(xor, name):
    sound = {"formula": "y ~ .", "data": xor, "exclude": 1 if name == "constant_weights" else None}
    for value in [*BAD[name], *NEVER_RIGHT]:
        is_column = name == "sample_weight" and isinstance(value, str)
        with pytest.raises(
            (TypeError, ValueError), match="no column" if is_column else f"'{name}'"
        ):
            neuralnet(**{**sound, name: value})
            pytest.fail(f"{value!r} was accepted")


@pytest.mark.parametrize("name", ["X", "y"])
def test_arrays(name):
    for value in [*NEVER_RIGHT, -1, None, [], [1, 2, 3], [0, NAN], np.ones((2, 1, 1)), [[], []]]:
        with pytest.raises((TypeError, ValueError), match=f"'{name}'"):
            train(**{"X": [0, 1], "y": [0, 1], name: value})
            pytest.fail(f"{value!r} was accepted")


@pytest.mark.parametrize(
    ("method", "name", "values"),
    [
        ("predict", "newdata", [-1, [], np.ones((1, 2, 1))]),
        ("predict", "rep", [-2, 1, 0.5, NAN, [], True, [0, 1], [True]]),
        ("predict", "all_units", NOT_A_FLAG),
        ("predict", "type", [-1, [], None]),
        ("resume", "stepmax", [-1, 5, NAN, [], None]),
        ("save", "path", [".", -1, NAN, [], None]),
    ],
)
def test_methods(untrained, xor, method, name, values):
    call = getattr(untrained("y ~ .", xor), method)
    for value in [*values, *NEVER_RIGHT[1:]]:
        with pytest.raises((TypeError, ValueError), match=f"'{name}'"):
            call(**{name: value})
            pytest.fail(f"{value!r} was accepted")


@pytest.mark.parametrize(
    ("algorithm", "control"),
    [("rprop+", {"theta": 0.5}), ("jacobs", {"theta": -1}), ("grprop", {"pivot": "first"})],
)
def test_an_option_is_refused_by_name(xor, algorithm, control):
    with pytest.raises(ValueError, match=next(iter(control))):
        neuralnet("y ~ .", xor, algorithm=algorithm, control=control)


def test_backprop_needs_a_rate(xor):
    with pytest.raises(ValueError, match="'learningrate'"):
        neuralnet("y ~ .", xor, algorithm="backprop")


def test_numpys_scalars_are_numbers(xor):
    with pytest.warns(ConvergenceWarning):
        fit = neuralnet("y ~ .", xor, np.int8(2), stepmax=np.float32(3), seed=np.uint16(1))
    assert (fit.hidden, fit.runs[0].steps) == ((2,), 3)
