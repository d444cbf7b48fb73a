"""The core's cross-validation, and its defaults."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cffi import ffi, lib
from .core import Floats, create, pointer, text
from .starts import Layout
from .trainer import Problem


def default_recipe(problem: Problem) -> dict[str, Any]:
    """Give the keywords of `train` that suit the problem's data."""
    core, _alive = problem.to_core()
    recipe = lib.nn_default_recipe(core)
    return {
        "algorithm": text(recipe.algorithm),
        "act_fct": text(recipe.activation),
        "output_act_fct": text(recipe.output_activation),
        "err_fct": text(recipe.loss),
        "hidden": tuple(map(int, recipe.hidden)),
        "rep": recipe.repetitions,
        "threshold": recipe.threshold,
        "stepmax": recipe.stepmax,
        "scale": True,
        "control": {"at_stepmax": "stop", "starts": "small"},
    }


def search(
    problem: Problem,
    layouts: Sequence[Layout],
    decays: Floats,
    folds: float | NDArray[np.int32],
    seed: float,
    threads: int | None,
) -> dict[str, Any]:
    """Give the fields of a `Search`, with `layout`, a position in `layouts`, for `hidden`.

    `outlier` is a position among the inputs and then the outputs, and its value or NaN.

    `folds` is each row's fold, their number, or NaN for the default.
    """
    core, _alive = problem.to_core()
    core.layout = layouts[0].core
    plan = {
        "layouts": ffi.new("nn_layout *[]", [layout.core for layout in layouts]),
        "layout_count": len(layouts),
        "decays": pointer(decays),
        "decay_count": len(decays),
        "seed": seed,
    }
    if isinstance(folds, float):
        plan["fold_count"] = folds
    else:
        plan["fold_of_row"] = ffi.from_buffer("int32_t[]", folds)
    given = core, problem.settings.to_core(), ffi.new("nn_search_plan *", plan)
    finished = create("search", *given, threads or lib.nn_default_threads())
    result = lib.nn_search_result_of(finished)
    candidates = result.candidates[0 : result.candidate_count]
    fields = {
        name: tuple(getattr(candidate, name) for candidate in candidates)
        for name in ("layout", "decay", "loss", "standard_error")
    }
    return fields | {
        "outlier": (result.outlier.column, result.outlier.value),
        "best": result.best,
        "measure": text(result.measure),
        "constant_loss": result.constant_loss,
        "linear_loss": result.linear_loss,
        "folds": result.fold_count,
        "fold": np.frombuffer(ffi.buffer(result.fold_of_row, 4 * core.rows), np.int32).copy(),
    }
