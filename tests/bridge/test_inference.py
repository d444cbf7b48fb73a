import numpy as np
import pytest

import neuralnet_py
from neuralnet_py.bridge._values import from_r_value


@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        ("y ~ a + b", {"exclude": 2}),
        ("kind ~ a + b", {"hidden": 2, "output_act_fct": "softmax", "decay": 0.5, "scale": True}),
    ],
)
def test_both_languages_give_the_same_covariance_and_intervals(r, frame, formula, arguments):
    spelt = {name.replace("_", "."): value for name, value in arguments.items()}
    nn = r(
        "set.seed(7); do.call(neuralnetc::neuralnet, arguments)",
        arguments=spelt | {"formula": formula, "data": frame},
    )
    fit = neuralnet_py.neuralnet(formula, frame, seed=7, **arguments)
    assert np.array_equal(from_r_value(r("unname(vcov(nn))", nn=nn)), fit.covariance())
    table = fit.confidence_intervals()
    assert table.attrs["nic"] == r("neuralnetc::confidence.interval(nn)$nic", nn=nn)[0]
    limits = from_r_value(r("unname(confint(nn))", nn=nn))  # each has its own normal quantiles
    assert np.allclose(limits, table[["lower", "upper"]], rtol=1e-12, atol=0, equal_nan=True)
