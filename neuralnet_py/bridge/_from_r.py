"""An R fit as a Python one."""

import dataclasses
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._design.coding import Coding, Response
from .._model.model import NotConvergedError
from .._model.run import Run
from .._native import host as _host
from .._native.core import Pointer
from .._native.network import Network
from .._native.settings import Settings
from .._native.starts import Layout
from .._native.table import Matrix
from .._native.trainer import Problem
from .._training.fit import Fit, load
from ._arithmetic import r_host
from ._session import r_code, r_function, rinterface
from ._values import from_r_value


class _HostedNetwork(Network):
    """Goes on rounding as the R that it came from. A pickled copy is a plain network."""

    host: _host.Host

    def problem(self, inputs: Matrix, rows: int) -> tuple[Pointer, list[object]]:
        with _host.lend(self.host):
            return super().problem(inputs, rows)


def from_r(nn: Any) -> Fit:
    """Give the `Fit` that holds an R fit's numbers bit for bit, and predicts as it does.

    Args:
        nn: An rpy2 object that neuralnet or neuralnetc returned, without custom functions.
    """
    r = rinterface()
    if not isinstance(nn, r.Sexp) or "nn" not in nn.rclass:
        raise TypeError(f"'nn' must be an rpy2 object of R's class nn, not {type(nn).__name__}.")
    parts = from_r_value(r_code()["fit_parts"](nn))
    if "function" in parts["act_fct"] + parts["err_fct"]:
        raise ValueError("'nn' has an R function as act.fct or err.fct, which Python cannot hold.")
    fit = _through_model_file(nn) if "training" in nn.list_attrs() else _from_parts(parts)

    plain = fit.network
    network = _HostedNetwork(*(getattr(plain, field.name) for field in dataclasses.fields(plain)))
    network.host = r_host()
    problem = None
    if parts["covariate"] is not None:
        problem = Problem(
            network,
            Settings(fit.algorithm or "rprop+", decay=fit.decay, scale=fit.scale),
            np.asarray(parts["covariate"], float),
            np.asarray(parts["response"], float),
            likelihood=fit.runs[0].aic is not None,
            case_weights=parts["case_weights"],
            held_out=parts["held_out"],
        )
    outputs = iter(parts["net_result"])
    runs = [
        dataclasses.replace(
            run,
            network=network,
            net_result=next(outputs, None) if run.usable else None,
            _problem=problem,
        )
        for run in fit.runs
    ]
    index = parts["row_names"] and pd.Index(parts["row_names"])
    return dataclasses.replace(fit, runs=runs, index=index, problem=problem)


def _through_model_file(nn: Any) -> Fit:
    """The file carries the coding of the predictors, and the runs that did not converge."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        try:
            r_function("neuralnetc", "write_model")(nn, str(path))
        except rinterface().embedded.RRuntimeError as error:
            raise ValueError(f"'nn' cannot be converted. {error}".strip()) from None
        return load(path)


def _from_parts(parts: dict[str, Any]) -> Fit:
    if not parts["weights"]:
        raise NotConvergedError("No repetition of 'nn' converged, so neuralnet kept no weights.")
    layout = Layout(len(parts["inputs"]), parts["hidden"], len(parts["outputs"]), 1)
    (activation,), (loss,) = parts["act_fct"], parts["err_fct"]
    output = "linear" if parts["linear_output"].item() else activation
    network = Network(layout.sizes, activation, output, loss, layout.fix(parts["exclude"], None))
    runs = []
    results = parts["result_matrix"][: -layout.weight_count].T.tolist()
    for figures, weights, start in zip(
        results, parts["weights"], parts["startweights"], strict=True
    ):
        error, reached, steps, *criteria = figures
        runs.append(
            Run(network, "threshold", int(steps), error, reached, weights, start, *criteria)
        )
    (algorithm,) = parts["algorithm"] or [None]
    return Fit(runs, Coding.plain(parts["inputs"]), _response(parts), algorithm)


def _response(parts: dict[str, Any]) -> Response:
    names = tuple(parts["outputs"])
    if parts["levels"]:
        return Response(names, "text", tuple(parts["levels"]))
    if parts["is_logical"].item() and len(names) == 1:
        return Response(names, "logical", ("FALSE", "TRUE"))
    return Response(names)
