"""A Python fit as an R object."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._design.coding import Coding
from .._native.core import Floats
from .._native.network import Network
from .._training.fit import Fit
from ._session import has_package, r_code, r_function
from ._values import as_r, r_list, row_names


def to_r(fit: Fit, data: pd.DataFrame | None = None) -> Any:
    """Give an rpy2 list of class "nn" that holds the fit's numbers bit for bit.

    Args:
        fit: Any fit without custom functions.
        data: Becomes the object's `data`. By default that is the coded training data.
    """
    if not isinstance(fit, Fit):
        raise TypeError(f"'fit' must be a Fit, not {type(fit).__name__}.")
    if not isinstance(data, pd.DataFrame | None):
        raise TypeError(f"'data' must be a pandas data frame, not {type(data).__name__}.")
    fill_fit = r_code()["fill_fit"]
    about = {
        "row_names": row_names(fit.index),
        "is_logical": fit.response_coding.kind is not None,
        "hidden": np.array(fit.hidden or [0], float),
        "algorithm": fit.algorithm,
        "result_names": list(fit.result_matrix.index),
        "case_weights": fit.problem and fit.problem.case_weights,
        "held_out": fit.problem and fit.problem.held_out,
    }
    converted = fill_fit(_shell(fit), as_r(_fields(fit, data)), as_r(about))

    from rpy2.robjects import ListVector

    return ListVector(converted)


def has_plain_inputs(fit: Fit) -> bool:
    """Whether each input is a numeric column as it stands."""
    plain = Coding.plain(fit.input_names)
    return (fit.coding.inputs, fit.coding.columns) == (plain.inputs, plain.columns)


def _suits_neuralnet(fit: Fit) -> bool:
    """Whether neuralnet's own predict() would read the fit rightly."""
    network = fit.network
    return (
        network.act_fct in ("logistic", "tanh")
        and network.output_act_fct in ("linear", network.act_fct)
        and isinstance(network.err_fct, str)
        and has_plain_inputs(fit)
        and fit.default_rep is None
    )


def _shell(fit: Fit) -> Any:
    """Give an R object with the fit's functions and, from neuralnetc, its coding and its runs."""
    network = fit.network
    if _suits_neuralnet(fit) and not has_package("neuralnetc"):
        is_linear = network.output_act_fct == "linear"
        return r_code()["neuralnet_shell"](network.act_fct, network.err_fct, is_linear)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        fit.save(path)
        return r_function("neuralnetc", "read_model")(str(path))


def _fields(fit: Fit, data: pd.DataFrame | None) -> dict[str, object]:
    network = fit.network
    usable = [at for at, run in enumerate(fit.runs) if run.usable]
    runs = [fit.runs[at] for at in usable]
    fields: dict[str, object] = {
        "model.list": {"response": fit.output_names, "variables": fit.input_names},
        "exclude": None if network.fixed is None else np.flatnonzero(network.fixed) + 1.0,
    }
    if runs:
        fields["weights"] = r_list([_reported(network, run.flat_weights) for run in runs])
        fields["startweights"] = r_list([_reported(network, run.flat_startweights) for run in runs])
        fields["result.matrix"] = fit.result_matrix.to_numpy()
    if fit.problem is not None:
        if data is None:
            coded = np.hstack([fit.response, fit.covariate])
            data = pd.DataFrame(coded, fit.index, fit.output_names + fit.input_names)
        elif len(data) != len(fit.response):
            raise ValueError(
                f"'data' must have the fit's {len(fit.response)} rows, not {len(data)}."
            )
        fields |= {"response": fit.response, "covariate": fit.covariate}
        if runs:
            fields["net.result"] = r_list([run.net_result for run in runs])
            generalized = [fit.generalized_weights(at).to_numpy() for at in usable]
            fields["generalized.weights"] = r_list(generalized)
    return fields if data is None else fields | {"data": data}


def _reported(network: Network, weights: Floats) -> Any:
    """neuralnet reports a weight that is fixed at 0 as missing."""
    if network.fixed is not None:
        weights = np.where(network.fixed & (weights == 0), np.nan, weights)
    return r_list(network.split(weights))
