"""What neuralnet lacks: each feature's cost a step, cross-validation and kinds of prediction."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from neuralnet_py import cv_neuralnet, neuralnet
from neuralnet_py.bridge._values import as_r

from .contest import Call, r, timed
from .table import Table, duration, times
from .workloads import generated

Seconds = tuple[float, float]  # from R, and from Python

_TRIES = 3
_STEPS: dict[str, Call] = {
    "softmax": {"output_act_fct": "softmax"},
    "relu": {"act_fct": "relu", "output_act_fct": "logistic"},
    "softplus": {"act_fct": "softplus", "output_act_fct": "logistic"},
    "decay": {"decay": 0.01},
    "scale": {"scale": True},
    "validation": {"validation": 0.2, "control": {"patience": 1e6}},
    "L-BFGS": {"algorithm": "lbfgs"},
}
_PREDICTIONS: dict[str, Call] = {
    "logistic": {},
    "tanh": {"act_fct": "tanh"},
    **{name: _STEPS[name] for name in ("relu", "softplus", "softmax")},
}


@dataclass(frozen=True)
class _Size:
    rows: int
    inputs: int
    hidden: int
    steps: int
    cross_validated_rows: int
    predicted_rows: int

    def data(self, rows: int) -> pd.DataFrame:
        x = generated("", rows, (self.inputs, 1), True, 1)
        frame = pd.DataFrame(x.x).add_prefix("x")
        return frame.assign(y=pd.qcut(x.y[:, 0], 3, labels=["a", "b", "c"]))

    def call(self) -> Call:
        net = {"formula": "y ~ .", "data": self.data(self.rows), "hidden": self.hidden}
        return net | {"linear_output": False, "seed": 1, "threads": 1}


def _quickest(work: Callable[[], object], calls: int = 1) -> float:
    return min(timeit.repeat(work, number=calls, repeat=_TRIES)) / calls


def _a_step(call: Call) -> Seconds:
    """Divide a whole call by its steps, so that a feature's setting up counts too."""
    fit_in_r = _r_fitter(call)
    return (
        r("quickest")(fit_in_r, 1, _TRIES)[0] / r("step_counts")(fit_in_r())[0],
        _quickest(lambda: neuralnet(**call)) / neuralnet(**call).runs[0].steps,
    )


def _r_fitter(call: Call) -> Any:
    names = {name: name.replace("_", ".") for name in call} | {"sample_weight": "weights"}
    arguments = {names[name]: call[name] for name in call if name != "seed"}
    return r("fitter")("neuralnetc", as_r(arguments), call["seed"])


def _steps(size: _Size) -> dict[str, list[str]]:
    call = size.call() | {"threshold": 0, "stepmax": size.steps}
    plain = _a_step(call)
    cells = {"a step of the plain fit": [*map(duration, plain)]}
    weighted = {"sample_weight": np.linspace(1, 2, size.rows)}
    for name, options in ({"case weights": weighted} | _STEPS).items():
        ratios = np.divide(_a_step(call | options), plain)
        cells[f"with {name}"] = [*map(times, ratios)]
    return cells


def _cross_validation(size: _Size) -> Seconds:
    data = size.data(size.cross_validated_rows)
    in_python = timed(lambda: cv_neuralnet("y ~ .", data, seed=1))[0]
    return r("timed_cross_validation")(as_r(data))[0], in_python


def _predictions(size: _Size) -> dict[str, Seconds]:
    newdata = size.data(max(size.predicted_rows, 3))[: size.predicted_rows].drop(columns="y")
    r_newdata, calls = as_r(newdata), 1 + 200 // size.predicted_rows
    untrained = size.call() | {"threshold": 1e10}

    def both(options: Call, **arguments: Any) -> Seconds:
        r_fit, fit = _r_fitter(untrained | options)(), neuralnet(**untrained | options)
        return (
            r("quickest")(r("predictor")(r_fit, r_newdata, **arguments), calls, _TRIES)[0],
            _quickest(lambda: fit.predict(newdata, **arguments), calls),
        )

    return {f"predict, {name}": both(options) for name, options in _PREDICTIONS.items()} | {
        "predict, classes": both(_STEPS["softmax"], type="class"),
        "predict, the mean of 5": both({"rep": 5}, rep="mean"),
    }


def run_features() -> None:
    sizes = _Size(150, 4, 5, 2000, 150, 1), _Size(20_000, 30, 16, 100, 2000, 200_000)
    columns = []
    for size in sizes:
        seconds = {"cv.neuralnet": _cross_validation(size)} | _predictions(size)
        columns.append(_steps(size) | {name: [*map(duration, it)] for name, it in seconds.items()})
    headers = [f"{front}, {name}" for name in ("small", "large") for front in ("R", "Python")]
    table = Table("What neuralnet lacks", f"{'Three classes':24}", *headers)
    for name in columns[0]:
        table.row(name, *columns[0][name], *columns[1][name])
    print()
    for name, size in zip(("Small", "Large"), sizes, strict=True):
        print(
            f"{name}: a {size.inputs}-{size.hidden}-3 net, up to {size.steps:,} steps on "
            f"{size.rows:,} rows, cv.neuralnet on {size.cross_validated_rows:,} and predict on "
            f"{size.predicted_rows:,}."
        )
    print("Only cv.neuralnet has more than one thread.")
