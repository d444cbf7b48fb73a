"""The promise on seeded random calls, and proof that each hard kind is what it claims to be."""

from functools import cache

import numpy as np
import pytest
from checks import FRONTS, Reference, assert_parity, python_fit, r
from configurations import ALGORITHMS, KINDS, QUICK_KINDS, draw

from neuralnet_py import bridge


@cache
def references(kind):
    seeds = range(7 if kind in QUICK_KINDS else 2)
    return [Reference(draw(kind, algorithm, seed)) for algorithm in ALGORITHMS for seed in seeds]


def runs(kind):
    return [(each.call, run) for each in references(kind) for run in each.parts["runs"]]


def hidden_values(kind):
    fits = (each.parts.get("fit", {}) for each in references(kind))
    computed = [repetition for fit in fits for repetition in fit.get("compute", [])]
    return [layer[:, 1:] for each in computed for layer in each["neurons"][1:]]


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_bytes_are_neuralnets(kind, front):
    assert_parity(references(kind), front)


@pytest.mark.parametrize("kind", QUICK_KINDS)
def test_pythons_fit_is_identical_in_r(kind):
    for each in references(kind)[::3]:
        with bridge.r_arithmetic():
            converted = bridge.to_r(python_fit(each.call), each.frame)
        # `exclude` comes back as sorted positions, however it was written.
        differences = set(r("differing_fields", each.attempt, converted))
        assert differences <= ({"exclude"} if kind == "excluded" else set()), str(each.call)


def test_there_are_at_least_500_calls():
    assert sum(len(references(kind)) for kind in KINDS) >= 500


@pytest.mark.parametrize("converged", [True, False])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_ends_both_ways(algorithm, converged):
    ends = [
        run["converged"].item()
        for kind in KINDS
        for call, run in runs(kind)
        if call.arguments["algorithm"] == algorithm and run["steps"] > 10
    ]
    assert ends.count(converged) >= 20


def test_some_calls_converge_only_in_part():
    calls = [each.parts["runs"] for kind in KINDS for each in references(kind)]
    assert sum(len({run["converged"].item() for run in call}) == 2 for call in calls) >= 10


@pytest.mark.parametrize(
    ("kind", "holds"),
    [
        ("one row", lambda call: len(call.inputs) == 1),
        ("one input", lambda call: call.sizes[0] == 1),
        ("one unit", lambda call: 1 in call.sizes[1:-1]),
        ("ragged rows", lambda call: len(call.inputs) % 2 == 1),
        ("equal starts", lambda call: np.ptp(call.arguments["startweights"]) == 0),
        ("wide limits", lambda call: call.arguments["learningrate_limit"]["max"] == 50),
    ],
)
def test_the_calls_of_a_kind_are_of_that_kind(kind, holds):
    assert all(holds(each.call) for each in references(kind))


def test_xor_occurs():
    assert any(call.targets.ravel().tolist() == [0, 1, 1, 0] for call, _ in runs("symmetric"))


def test_unscaled_data_saturates_units():
    assert sum(np.isin(layer, (-1, 0, 1)).any() for layer in hidden_values("saturating")) >= 10


def test_gradients_reach_rounding_noise():
    reached = [run["reached.threshold"] for _, run in runs("noise threshold") if run["converged"]]
    assert sum(0 < value < 1e-13 for value in reached) >= 3


def test_runs_converge_on_the_last_allowed_step():
    on_last = [
        run["converged"].item() and run["steps"].item() == call.arguments["stepmax"] > 1
        for call, run in runs("last step")
    ]
    assert sum(on_last) >= 20


def test_long_runs_saturate():
    assert any(run["steps"] == 3000 and run["error"] < 1e-25 for _, run in runs("long"))


def test_gradients_become_subnormal():
    tiny = np.finfo(float).smallest_normal
    assert any(0 < run["reached.threshold"] < tiny for _, run in runs("underflow"))
