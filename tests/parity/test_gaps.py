"""Rows with NaN or Inf, which R multiplies by loops of its own. On Arm those are fused."""

import numpy as np
import pytest
from checks import python_fit, r_options
from configurations import draw

from neuralnet_py import bridge
from neuralnet_py.bridge._session import r_function
from neuralnet_py.bridge._values import as_r, from_r_value


@pytest.mark.parametrize("matprod", ["default", "default.simd", "internal"])
@pytest.mark.parametrize("seed", range(4))
def test_one_missing_value_leaves_the_other_rows_as_neuralnet_has_them(matprod, seed):
    call = draw("ragged rows", "rprop+", seed)
    inputs = call.inputs.copy()
    inputs[0, 0] = np.nan
    with r_options(matprod=matprod), bridge.r_arithmetic():
        fit = python_fit(call, threshold=1e10)
        computed = r_function("neuralnet", "compute")(bridge.to_r(fit, call.frame()), as_r(inputs))
        assert fit.predict(inputs)[1:].tobytes() == from_r_value(computed[1])[1:].tobytes()


def test_the_bridge_lends_rs_draws():
    call = draw("ragged rows", "rprop+", 0)
    with bridge.r_arithmetic():
        starts = python_fit(call, threshold=1e10).runs[0].flat_startweights
    r_function("base", "set.seed")(call.seed)
    assert starts.tobytes() == from_r_value(r_function("stats", "rnorm")(len(starts))).tobytes()
