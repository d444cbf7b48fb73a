"""A fit as tables and text."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._native.functions import function_name
from .model import Model
from .run import Run, lowest_error

if TYPE_CHECKING:
    import pandas as pd


def _figures(runs: Sequence[Run]) -> list[str]:
    return ["error", "reached_threshold", "steps"] + ["aic", "bic"] * (runs[0].aic is not None)


def result_matrix(fit: Model) -> "pd.DataFrame":
    import pandas as pd

    figures = _figures(fit.runs)
    columns = {
        position: np.concatenate([[getattr(run, name) for name in figures], run.flat_weights])
        for position, run in enumerate(fit.runs)
        if run.converged
    }
    rows = [name.replace("_", ".") for name in figures] + fit.weight_names
    return pd.DataFrame(columns, rows).rename_axis(columns="rep")


def summary(runs: Sequence[Run]) -> "pd.DataFrame":
    import pandas as pd

    names = ["outcome", "converged", *_figures(runs)]
    table = pd.DataFrame({name: [getattr(run, name) for run in runs] for name in names})
    return table.rename_axis("rep")


def describe(fit: Model) -> str:
    network = fit.runs[0].network
    converged = [run for run in fit.runs if run.converged]
    best = min(converged or fit.runs, key=lowest_error)
    heading = f"Neural network {'-'.join(map(str, network.sizes))}, {network.weight_count} weights"
    if fit.formula:
        heading += ": " + textwrap.shorten(fit.formula, 60, placeholder=" ...")
    choices = [
        fit.hidden and f"{function_name(network.act_fct)} units",
        f"{function_name(network.output_act_fct)} output",
        f"{function_name(network.err_fct)} error",
        fit.algorithm,
    ]
    return (
        f"{heading}\n"
        f"  {', '.join(choice for choice in choices if choice)}\n"
        f"  {len(converged)} of {len(fit.runs)} repetition(s) converged\n"
        f"  best: rep {fit.runs.index(best)}, error {best.error:.6g}, "
        f"max|g| {best.reached_threshold:.3g}, {best.steps} steps ({best.outcome})"
    )
