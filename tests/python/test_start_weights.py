import math

import numpy as np
import pytest

from neuralnet_py import FitWarning, neuralnet


def start(fit, rep=0):
    return fit.runs[rep].flat_startweights.tolist()


def test_a_generator_serves_as_seed(untrained, xor):
    fit = untrained("y ~ .", xor, seed=np.random.default_rng(5))
    assert start(fit) == np.random.default_rng(5).standard_normal(5).tolist()


def test_without_a_seed_fits_differ(untrained, xor):
    assert start(untrained("y ~ .", xor, seed=None)) != start(untrained("y ~ .", xor, seed=None))


def test_a_fits_weights_start_another(untrained, xor):
    first = neuralnet("y ~ .", xor, 3, rep=2, seed=42)
    flat = [run.flat_weights for run in first.runs]
    as_lists = [[layer.tolist() for layer in layers] for layers in first.weights]
    for given in (first.weights, as_lists, flat, np.array(flat), np.concatenate(flat)):
        again = untrained("y ~ .", xor, hidden=3, rep=2, startweights=given)
        assert [start(again, 0), start(again, 1)] == np.array(flat).tolist()
    for given in (first.weights[1], as_lists[1], first.coef(1)):
        assert start(untrained("y ~ .", xor, hidden=3, startweights=given)) == flat[1].tolist()


def test_a_transposed_layer_is_refused(xor):
    with pytest.raises(ValueError, match=r"'startweights'.*\(2, 3\).*\(3, 2\)"):
        neuralnet("y ~ .", xor, 2, startweights=[np.ones((2, 3)), np.ones((3, 1))])


def test_too_few_give_the_length_needed(xor):
    with pytest.raises(ValueError, match=r"'startweights'.*\b9\b"):
        neuralnet("y ~ .", xor, 2, startweights=[0.1] * 4)


def test_repetitions_left_over_are_drawn_with_a_warning(untrained, xor):
    with pytest.warns(FitWarning, match="covers 1 of 2"):
        fit = neuralnet("y ~ .", xor, rep=2, startweights=[1] * 5, threshold=1e9, seed=1)
    assert [start(fit, 0), start(fit, 1)] == [[1] * 5, start(untrained("y ~ .", xor))]


@pytest.mark.parametrize("given", [[2, 3, 5], [9, 2, 3, 9, 5], [math.nan, 2, 3, math.nan, 5]])
def test_start_weights_line_up_with_exclude(untrained, xor, given):
    assert start(untrained("y ~ .", xor, exclude=[1, 4], startweights=given)) == [0, 2, 3, 0, 5]


def test_excluded_weights_stay_fixed_and_predict(frame):
    rows = [[2, 1, 1], [1, 1, 1], [1, 2, 2]]
    fit = neuralnet("y ~ a + b", frame, 2, exclude=rows, constant_weights=[0.7, 0.1], seed=1)
    hidden, output = fit.runs[0].weights
    assert (output[0, 0], hidden[0, 0], hidden[1, 1]) == (0.7, 0.1, 0)
    assert (fit.predict(frame) == fit.runs[0].net_result).all()


def test_exclude_may_be_empty_or_repeat_itself(untrained, xor):
    assert start(untrained("y ~ .", xor, exclude=[])) == start(untrained("y ~ .", xor))
    once = untrained("y ~ .", xor, exclude=1)
    assert start(untrained("y ~ .", xor, exclude=[1, 1])) == start(once)


def test_information_criteria_count_free_weights(untrained, xor):
    run = untrained("y ~ .", xor, exclude=[1, 2], constant_weights=0.5, likelihood=True).runs[0]
    assert (run.aic, run.bic) == (2 * run.error + 6, 2 * run.error + math.log(4) * 3)
