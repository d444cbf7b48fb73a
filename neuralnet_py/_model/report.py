"""A fit as tables and text."""

import html
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._native.functions import function_name
from .model import Model
from .run import Run, lowest_error

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS_SHOWN = 12


def _figures(runs: Sequence[Run]) -> list[str]:
    return ["error", "reached_threshold", "steps"] + ["aic", "bic"] * (runs[0].aic is not None)


def result_matrix(fit: Model) -> "pd.DataFrame":
    import pandas as pd

    figures = _figures(fit.runs)
    columns = {
        position: np.concatenate([[getattr(run, name) for name in figures], run.flat_weights])
        for position, run in enumerate(fit.runs)
        if run.usable
    }
    rows = [name.replace("_", ".") for name in figures] + fit.weight_names
    return pd.DataFrame(columns, rows).rename_axis(columns="rep")


def summary(runs: Sequence[Run]) -> "pd.DataFrame":
    import pandas as pd

    names = ["outcome", "converged", *_figures(runs)]
    if any(run.validation_error is not None for run in runs):
        names += ["validation_error", "best_step"]
    table = pd.DataFrame({name: [getattr(run, name) for run in runs] for name in names})
    return table.rename_axis("rep")


def describe(fit: Model) -> str:
    return "\n  ".join(_lines(fit))


def as_html(fit: Model) -> str:
    heading, *rest = map(html.escape, _lines(fit))
    table = summary(fit.runs).to_html(max_rows=_MOST_ROWS_SHOWN, float_format="{:.6g}".format)
    return f"<div><p><strong>{heading}</strong><br/>{'<br/>'.join(rest)}</p>{table}</div>"


def _lines(fit: Model) -> Iterator[str]:
    network = fit.network
    heading = f"Neural network {'-'.join(map(str, network.sizes))}, {network.weight_count} weights"
    if fit.formula:
        heading += ": " + textwrap.shorten(fit.formula, 60, placeholder=" ...")
    yield heading
    choices = [
        fit.hidden and f"{function_name(network.act_fct)} units",
        f"{function_name(network.output_act_fct)} output",
        f"{function_name(network.err_fct)} error",
        fit.algorithm,
        fit.decay > 0 and f"decay {fit.decay:.3g}",
        fit.scale and "scaled",
    ]
    yield ", ".join(choice for choice in choices if choice)
    usable = [run for run in fit.runs if run.usable]
    converged = sum(run.converged for run in usable)
    stopped = f", and {len(usable) - converged} used up their steps" * (len(usable) > converged)
    yield f"{converged} of {len(fit.runs)} repetition(s) converged{stopped}"
    if fit.cv is not None:
        yield repr(fit.cv)
    best = min(usable or fit.runs, key=lowest_error)
    held_out = "" if best.validation_error is None else f" (validation {best.validation_error:.6g})"
    yield (
        f"best: rep {fit.runs.index(best)}, error {best.error:.6g}{held_out}, "
        f"max|g| {best.reached_threshold:.3g}, {best.steps} steps ({best.outcome})"
    )
    if len(usable) > 1 and fit.default_rep == "mean":
        yield f"predict gives the mean of {len(usable)} repetitions"
    elif usable and best is not usable[0]:
        yield f"predict and coef use rep {fit.runs.index(usable[0])}, unless given rep='best'"
