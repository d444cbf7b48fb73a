"""The recorded numbers are what R 4.5 and neuralnet 1.44.2 print on x86-64."""

import numpy as np
import pytest

from neuralnet_py import algorithms, kernels, neuralnet, train


@pytest.mark.parametrize(
    ("seed", "position", "drawn"),
    [
        (42, 0, 1.3709584471466685),
        (42, 2, 0.3631284113373392),
        (-5, 1, -0.87405082082450392),
        (2**31 - 1, 2, 1.5923866380039915),
        (1, 69999, -0.48625943122559157),
    ],
)
def test_seed_draws_what_set_seed_draws(untrained, xor, seed, position, drawn):
    fit = untrained("y ~ a", xor, hidden=4000, rep=6, seed=seed)
    draws = np.concatenate([run.flat_startweights for run in fit.runs])
    # Where compilers fuse multiply-add, R's and Python's last digits both move.
    assert draws[position] == pytest.approx(drawn, rel=1e-14)


def test_xor_takes_neuralnets_path(xor):
    run = neuralnet("y ~ a + b", xor, hidden=3, seed=42).runs[0]
    assert (run.outcome, run.converged, run.steps) == ("threshold", True, 83)
    assert [layer.shape for layer in run.weights] == [(3, 3), (4, 1)]
    assert run.weights[0][1, 0] == pytest.approx(-2.8323762974131093, rel=1e-14)


def test_arrays_and_formulas_agree(xor, fingerprint):
    by_formula = neuralnet("y ~ a + b", xor, (3, 2), seed=1)
    by_arrays = train(xor[["a", "b"]].to_numpy(), xor.y.to_numpy(), (3, 2), seed=1)
    assert fingerprint(by_arrays) == fingerprint(by_formula)


@pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
@pytest.mark.parametrize("algorithm", algorithms())
def test_threads_change_nothing(frame, fingerprint, algorithm):
    options = {"algorithm": algorithm, "rep": 3, "stepmax": 100, "seed": 1}
    if algorithm == "backprop":
        options["learningrate"] = 0.01
    one, two = (neuralnet("y ~ a + f", frame, 3, threads=n, **options) for n in (1, 2))
    assert fingerprint(one) == fingerprint(two)


@pytest.mark.parametrize("kernel", kernels())
def test_control_reaches_the_core(frame, fingerprint, kernel):
    exact = neuralnet("y ~ a + f", frame, 3, seed=1, control={"pass": "exact"})
    checked = neuralnet("y ~ a + f", frame, 3, seed=1, control={"pass": "check", "kernel": kernel})
    assert fingerprint(checked) == fingerprint(exact)
    assert checked.runs[0].checked_steps > 0 == exact.runs[0].checked_steps


def test_pairs_are_read_by_name(frame, fingerprint):
    def fit(limit, factor):
        options = {"learningrate_limit": limit, "learningrate_factor": factor}
        return fingerprint(neuralnet("y ~ a", frame, seed=1, **options))

    in_order = fit((1e-6, 1), (0.4, 1.1))
    assert fit({"max": 1, "min": 1e-6}, {"plus": 1.1, "minus": 0.4}) == in_order
    assert fit(None, (0.4, 1.1)) != in_order != fit((1e-6, 1), None)


def test_algorithms_list_their_options():
    options = algorithms()["grprop"]
    assert options["delta"].default == 1e-6
    assert (options["pivot"].default, options["pivot"].choices) == ("sag", ("sag", "slr"))
