"""Confidence intervals, on the only error function for which neuralnet has them."""

from statistics import median

import numpy as np
import pandas as pd

from neuralnet_py import neuralnet
from neuralnet_py.bridge._values import as_r

from .contest import ROUNDS, r, timed
from .table import Table, duration, times


def run_intervals() -> None:
    table = Table("Confidence intervals", "Rows × inputs", "Hidden", "neuralnet", "R", "Python")
    for rows, inputs, hidden in ((250, 4, 2), (5000, 100, 0), (5000, 100, 2)):
        rng = np.random.default_rng(1)
        data = pd.DataFrame(rng.normal(size=(rows, inputs))).add_prefix("x")
        data["y"] = 1.0 * (rng.logistic(size=rows) < 2 * np.tanh(data.x0) - data.x1)
        options = {"formula": "y ~ .", "data": data, "hidden": hidden}
        fit = neuralnet(**options, err_fct="ce", linear_output=False, decay=1, seed=1)
        # The decay only finds a well-defined network; neuralnet knows of none.
        same_fit = {"startweights": fit.run().flat_weights, "threshold": 1e10}
        call = as_r(options | same_fit | {"err.fct": "ce", "linear.output": False})
        fit = neuralnet(**options, **same_fit, err_fct="ce", linear_output=False)
        theirs = r("timed_intervals")("neuralnet", call)[0]
        in_r = median(r("timed_intervals")("neuralnetc", call)[0] for _ in range(ROUNDS))
        in_python = median(timed(fit.confidence_intervals)[0] for _ in range(ROUNDS))
        ratios = times(theirs / in_r), times(theirs / in_python)
        table.row(f"{rows:,} × {inputs}", hidden, duration(theirs), *ratios)
