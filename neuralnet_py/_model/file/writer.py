"""From a model to the model file."""

import json
from collections.abc import Sequence

import numpy as np

from ..._design.coding import Response
from ..._design.plain import Plain, plain_float, to_plain
from ..._design.trees import PythonResult, nodes
from ..._native.core import Floats
from ..._native.document import VERSION, parse
from ..._native.functions import Function
from ..._support import atomic
from ..model import Model
from ..run import Run
from ..search import Search
from .reader import from_document


def save(model: Model, path: object) -> None:
    try:
        content = _text(_document(model)).encode(errors="backslashreplace")
        if _what_predicts(from_document(parse(content))) != _what_predicts(model):
            raise ValueError("it would not predict as the fit does")
    except ValueError as error:
        message = f"A model file cannot hold this fit: {error}. Use pickle to save it."
        raise ValueError(message) from None
    atomic.write(path, content)


def _what_predicts(model: Model) -> object:
    """Give all that predictions depend on, so that a comparison needs no data."""
    response, network = model.response_coding, model.network
    return (
        to_plain(model.coding, Response(response.names, response.kind, response.levels)),
        response.multilabel,
        (network.sizes, network.act_fct, network.output_act_fct),
        (network.in_neuralnet, model.default_rep),
        [(run.outcome, _floats(run.flat_weights)) for run in model.runs],
    )


def _text(document: Plain) -> str:
    """Put each key on a line, and each object of a list."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

    def lines(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        return encode(value)

    return "{\n" + ",\n".join(f'  "{key}": {lines(x)}' for key, x in document.items()) + "\n}\n"


def _document(model: Model) -> Plain:
    network, coding, response = model.network, model.coding, model.response_coding
    for tree in nodes([*coding.inputs, *coding.factors.values()]):
        if isinstance(tree, PythonResult):
            raise ValueError(f"the predictor {tree.call.name} needs Python code")
    plain = to_plain(coding, response)
    if plain["classes"]:
        del plain["classes"]["dtype"]
    return {
        "format": "neuralnet-model",
        "version": VERSION,
        "formula": model.formula,
        "algorithm": model.algorithm,
        "hidden": list(model.hidden),
        "activation": _built_in("act_fct", network.act_fct),
        "output_activation": _built_in("output_act_fct", network.output_act_fct),
        "error_function": _built_in("err_fct", network.err_fct),
        **plain,
        "binary": response.kind is None and model.has_binary_targets,
        "fixed": [] if network.fixed is None else (np.flatnonzero(network.fixed) + 1).tolist(),
        "in_neuralnet": network.in_neuralnet,
        "default_rep": model.default_rep,
        "options": {"decay": float(model.decay), "scale": model.scale, "weighted": model.weighted},
        "cv": model.cv and _search(model.cv),
        "repetitions": [_repetition(run) for run in model.runs],
    }


def _built_in(name: str, function: Function) -> str:
    if not isinstance(function, str):
        raise ValueError(f"the custom '{name}' needs Python code")
    return function


def _floats(values: Floats) -> Sequence[float | str]:
    numbers: list[float] = values.tolist()
    return numbers if np.isfinite(values).all() else [*map(plain_float, numbers)]


def _optional(number: float | None) -> float | str | None:
    return None if number is None else plain_float(number)


def _search(search: Search) -> Plain:
    rows = zip(search.hidden, search.decay, search.loss, search.standard_error, strict=True)
    return {
        "measure": search.measure,
        "folds": search.folds,
        "best": search.best + 1,
        "constant_loss": plain_float(search.constant_loss),
        "linear_loss": plain_float(search.linear_loss),
        "candidates": [
            {
                "hidden": list(hidden),
                "decay": plain_float(decay),
                "loss": plain_float(loss),
                "standard_error": plain_float(error),
            }
            for hidden, decay, loss, error in rows
        ],
    }


def _repetition(run: Run) -> Plain:
    return {
        "outcome": run.outcome,
        "cause": run.cause,
        "steps": run.steps or None,
        "error": plain_float(run.error),
        "reached_threshold": plain_float(run.reached_threshold),
        "aic": _optional(run.aic),
        "bic": _optional(run.bic),
        "validation_error": _optional(run.validation_error),
        "best_step": run.best_step,
        "weights": _floats(run.flat_weights),
        "startweights": _floats(run.flat_startweights),
    }
