"""The fast pass against the exact one and neuralnet, on each instruction set of this machine."""

from functools import cache

import numpy as np
import pytest
from checks import FRONTS, Reference, assert_parity
from configurations import ALGORITHMS, FILTERED_ALGORITHMS, KINDS, QUICK_KINDS, Call, draw

import neuralnet_py

KERNELS = neuralnet_py.kernels()


@cache
def references():
    return [
        Reference(draw(kind, algorithm, seed))
        for kind in KINDS
        for algorithm in FILTERED_ALGORITHMS
        for seed in ((300, 301) if kind in QUICK_KINDS else (300,))
    ]


def tie(algorithm):
    """The rows cancel in pairs, so rounding alone gives the sign of the bias's gradient."""
    half = np.random.default_rng(0).normal(size=(20, 1))
    inputs = np.vstack([half, -half])
    arguments = {"hidden": (0,), "algorithm": algorithm, "startweights": [0.0, 0.3], "stepmax": 50}
    return Call("tie", 1, inputs, np.sin(inputs), arguments)


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_bound_is_never_exceeded(kernel, front):
    outcomes = assert_parity(references(), front, control={"pass": "check", "kernel": kernel})
    assert sum(outcome.checked_steps for outcome in outcomes) > 5000
    assert 0 < max(outcome.bound_used for outcome in outcomes) <= 1


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_kernel_gives_neuralnets_bytes(kernel):
    outcomes = assert_parity(references(), "Python", control={"kernel": kernel})
    steps = sum(reference.steps for reference in references())
    assert sum(outcome.fallbacks for outcome in outcomes) < steps / 2


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("algorithm", FILTERED_ALGORITHMS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_tie_falls_back(kernel, algorithm, front):
    (outcome,) = assert_parity([Reference(tie(algorithm))], front, control={"kernel": kernel})
    assert outcome.fallbacks > 0


@pytest.mark.parametrize("front", FRONTS)
def test_the_exact_pass_alone(front):
    assert_parity(references(), front, control={"pass": "exact"})


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", ["many rows", "many repetitions"])
def test_threads_change_nothing(kind, algorithm):
    reference = Reference(draw(kind, algorithm, 400))
    for front in FRONTS:
        for threads in (1, 2, 5):
            assert_parity([reference], front, threads=threads)
        assert_parity([reference], front, threads=3, control={"pass": "check"})


@pytest.mark.parametrize("front", FRONTS)
def test_tracing_changes_nothing(front):
    assert_parity(references(), front, trace="weights")
