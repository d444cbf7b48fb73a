"""From raw data to a tuned model, in one call."""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._design.labels import MISSING, Labels
from .._model.search import Search
from .._native.random import Seed, generator
from .._native.search import default_recipe, search
from .._support import arguments
from .._support.warnings import warn
from .execution import Execution
from .fit import Fit
from .pipeline import CodedData, fit_network, prepare
from .train import with_defaults

Shape = int | tuple[int, ...]


def cv_neuralnet(
    formula: str,
    data: object,
    hidden: Shape | list[Shape] | None = None,
    *,
    decay: float | Sequence[float] | None = None,
    folds: int | str | ArrayLike | None = None,
    rep: int | None = None,
    seed: Seed = None,
    context: Mapping[str, Any] | None = None,
    **options: Any,
) -> Fit:
    """Train a network on raw data, with the decay that cross-validation finds best.

    It scales the data, picks the outputs and the error from the response, and trains several
    repetitions on all rows.

    Args:
        formula, data, context: As in `neuralnet`.
        hidden: The units in one hidden layer, a tuple for several layers, or a list of either to
            choose among.
        decay: The values to choose among. By default, a path that suits the data.
        folds: How many stratified folds to draw, a label for each row that names its fold, or the
            name of a column of such labels.
        rep: How many repetitions to average.
        seed: A whole number gives the model that R's `cv.neuralnet` gives after `set.seed(seed)`.
        **options: Other keywords of `neuralnet`, such as `sample_weight`, `na_action`, `act_fct`
            and `threads`. They override the defaults that are chosen for the data.

    Returns:
        A fit whose `predict` gives the mean of its repetitions, and whose `cv` holds the losses.
    """
    for name in ("validation", "startweights"):
        if options.get(name) is not None:
            raise ValueError(f"'{name}' cannot be used in cross-validation. Use neuralnet().")
    coded = CodedData.from_formula(formula, data, context, with_defaults(options)).for_many_fits()
    random = generator(seed)
    given = options | {"hidden": hidden, "rep": rep, "seed": random}
    _, linear = prepare(coded, with_defaults({"hidden": 0}))
    chosen = with_defaults(_over(default_recipe(linear), given))
    shapes = chosen.hidden if isinstance(chosen.hidden, list) else [chosen.hidden]
    if not shapes:
        raise ValueError("'hidden' is an empty list. Pass 0 for no hidden layer.")
    if len(shapes) > 1 and chosen.exclude is not None:
        raise ValueError(
            "'exclude' names the weights of one network, so 'hidden' must be one size."
        )
    decays = np.empty(0) if decay is None else arguments.vector("decay", decay)
    if decay is not None and not decays.size:
        raise ValueError("'decay' is empty. Pass None for the default values.")
    threads = Execution(chosen.threads).threads

    layouts, problems = zip(
        *(prepare(coded, with_defaults(vars(chosen) | {"hidden": shape})) for shape in shapes),
        strict=True,
    )
    plan = layouts, decays, _folds(coded, folds), random.standard_normal(1)[0]
    found = search(problems[0], *plan, threads)
    column, outlier = found.pop("outlier")
    if not math.isnan(outlier):
        name = [*coded.coding.names, *coded.response_coding.names][column]
        warn(
            f"{name!r} has values, such as {outlier:g}, so extreme that scaling leaves its others "
            "nearly alike. Correct them, or transform a skewed column, as with log1p()."
        )
    tried = found.pop("layout")
    result = Search(tuple(layouts[at].sizes[1:-1] for at in tried), **found)
    chosen.hidden, chosen.decay = result.hidden[result.best], result.decay[result.best]
    return replace(fit_network(coded, chosen), default_rep="mean", cv=result)


def _over(recipe: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Lay the user's options over the recipe, whose error function suits only its own outputs."""
    given = {name: value for name, value in options.items() if value is not None}
    if not given.get("linear_output", True) and not given.keys() & {"act_fct", "output_act_fct"}:
        # This asks for outputs between 0 and 1, which the recipe's hidden units would not give.
        if recipe["output_act_fct"] == "linear":
            recipe["output_act_fct"] = "logistic"
    elif given.keys() & {"linear_output", "output_act_fct"}:
        del recipe["output_act_fct"], recipe["err_fct"]
    if recipe.get("output_act_fct") == "softmax" and given.get("err_fct", "ce") != "ce":
        recipe["output_act_fct"] = "logistic"
    control = recipe["control"] | arguments.mapping("control", given.get("control"))
    return recipe | given | {"control": control}


def _folds(data: CodedData, folds: object) -> float | NDArray[np.int32]:
    if folds is None:
        return math.nan
    if isinstance(folds, numbers.Real):
        return float(arguments.whole("folds", folds, 2, len(data.targets)))
    import pandas as pd

    if isinstance(folds, str) and data.given is not None:
        _, column, _ = data.given.read(*data.given.locate([folds]))
        folds = (
            np.where(column.codes == MISSING, np.nan, column.codes)
            if isinstance(column, Labels)
            else column
        )
    codes, _ = pd.factorize(data.in_use("folds", folds))
    if codes.min() < 0:
        raise ValueError("'folds' has a missing label.")
    return np.asarray(codes, np.int32)
