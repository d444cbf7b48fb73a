"""The gradients that training follows are those of the error."""

from itertools import pairwise

import numpy as np
import pytest
from objectives import classification

from neuralnet_py import kernels, train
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


def test_the_xop_network():
    network = xop.Network()
    start = np.random.default_rng(0).normal(size=xop.MAP_WEIGHTS + xop.OUTPUT_WEIGHTS)
    expected = central_differences(lambda at: [network(point)[0] for point in at], start)
    np.testing.assert_allclose(network(start)[1], expected, rtol=1e-6, atol=1e-8)
