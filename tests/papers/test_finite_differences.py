"""The gradients that training follows are those of the error."""

from itertools import pairwise, product

import numpy as np
import pytest
from objectives import classification
from scipy import special

from neuralnet_py import kernels, objective, train
from neuralnet_py.reproduce import xop

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
NUDGE = 1e-6


def central_differences(errors_at, weights):
    nudges = NUDGE * np.eye(len(weights))
    return (np.array(errors_at(weights + nudges)) - errors_at(weights - nudges)) / (2 * NUDGE)


@pytest.mark.parametrize("hidden", [(), (3,), (5, 2)])
@pytest.mark.parametrize("act_fct", ["logistic", "tanh", "relu", "softplus"])
@pytest.mark.parametrize(
    "output",
    [{}, {"linear_output": False}, {"output_act_fct": "logistic", "err_fct": "ce"}],
    ids=["linear", "activated", "ce"],
)
def test_networks(hidden, act_fct, output):
    x, y = classification(6, rows=37)
    count = sum((inputs + 1) * units for inputs, units in pairwise((3, *hidden, 2)))
    start = np.random.default_rng(count).normal(scale=0.5, size=count)

    def runs(starts, **arguments):
        arguments |= {"rep": len(starts), "startweights": np.ravel(starts), "threshold": 0}
        return train(x, y, hidden or 0, act_fct=act_fct, **output, **arguments).runs

    def first_move(**arguments):
        return start - runs([start], stepmax=2, **arguments)[0].flat_weights

    expected = central_differences(lambda at: [run.error for run in runs(at, stepmax=1)], start)
    # backprop takes the exact pass. jacobs takes the fast one, and halves its first rate.
    gradients = [first_move(algorithm="backprop", learningrate=1, control={"pass": "exact"})]
    for kernel in kernels():
        control = {"kernel": kernel, "phi": 0.5}
        gradients.append(first_move(algorithm="jacobs", learningrate=2, control=control))
    for gradient in gradients:
        np.testing.assert_allclose(gradient, expected, rtol=1e-6, atol=1e-6)


HEADS = {
    "linear": {},
    "activated": {"linear_output": False},
    "ce": {"output_act_fct": "logistic", "err_fct": "ce"},
    "softmax": {"output_act_fct": "softmax"},
}
ACTIVATIONS = {
    "linear": lambda z: z,
    "logistic": special.expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "softplus": lambda z: np.logaddexp(z, 0),
}


def error_by_hand(x, y, layers, act_fct, head, decay, sample_weight):
    for layer in layers:
        sums = layer[0] + x @ layer[1:]
        x = ACTIVATIONS[act_fct](sums)
    terms = {
        "linear": (sums - y) ** 2 / 2,
        "activated": (x - y) ** 2 / 2,
        "ce": np.logaddexp(sums, 0) - y * sums,
        "softmax": -y * special.log_softmax(sums, axis=1),
    }[head]
    penalty = decay / 2 * sum(np.sum(layer[1:] ** 2) for layer in layers)
    return (
        terms.sum(axis=1) @ (np.ones(len(y)) if sample_weight is None else sample_weight) + penalty
    )


@pytest.mark.parametrize("act_fct", ACTIVATIONS)
@pytest.mark.parametrize("head", HEADS)
def test_every_combination_of_options_through_objective(act_fct, head):
    x, flags = classification(6, rows=37)
    y = np.eye(3)[flags.sum(axis=1).astype(int)]
    options = product([0, (5, 2)], [0, 0.3], [None, np.arange(37) % 4 / 2], [[], [2, 5, 11]])
    for hidden, decay, sample_weight, exclude in options:
        held = {"exclude": exclude, "constant_weights": [0.7]} if exclude else {}
        given = {"act_fct": act_fct, "decay": decay, "sample_weight": sample_weight}
        network = objective(x, y, hidden, **given, **held, **HEADS[head])
        start = network.start(seed=1)
        error, gradient = network(start)

        layers = network.fit(start).runs[0].weights
        unpenalised = decay / 2 * 0.7**2 if exclude else 0
        assert error + unpenalised == pytest.approx(error_by_hand(x, y, layers, head=head, **given))
        expected = central_differences(lambda at, f=network: [f(w)[0] for w in at], start)
        expected[np.array(exclude, int) - 1] = 0
        np.testing.assert_allclose(gradient, expected, rtol=1e-6, atol=1e-6 + 1e-9 * error)


def test_the_xop_network():
    network = xop.Network()
    start = np.random.default_rng(0).normal(size=xop.MAP_WEIGHTS + xop.OUTPUT_WEIGHTS)
    expected = central_differences(lambda at: [network(point)[0] for point in at], start)
    np.testing.assert_allclose(network(start)[1], expected, rtol=1e-6, atol=1e-8)
