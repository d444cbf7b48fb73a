"""From a fit to the model file."""

import json
import math
from typing import Any

import numpy as np

from ..._design.trees import Call, Column, Level, Number, Text, Tree
from ..._native.functions import Function
from ..._support import atomic
from ..model import Model
from ..run import Run
from . import FORMAT, MAX_DEPTH, VERSION


def save(fit: Model, path: object) -> None:
    atomic.write(path, json.dumps(to_document(fit), allow_nan=False, indent=1).encode() + b"\n")


def to_document(fit: Model) -> dict[str, Any]:
    network, coding, response = fit.runs[0].network, fit.coding, fit.response_coding
    return {
        "format": FORMAT,
        "version": VERSION,
        "formula": fit.formula,
        "algorithm": fit.algorithm,
        "hidden": list(fit.hidden),
        "activation": _built_in("act_fct", network.act_fct),
        "output_activation": _built_in("output_act_fct", network.output_act_fct),
        "error_function": _built_in("err_fct", network.err_fct),
        "columns": [_column(name, kind) for name, kind in coding.columns.items()],
        "factors": [
            {"name": name, "value": _tree(name, factor.value), "levels": list(factor.levels)}
            for name, factor in coding.factors.items()
        ],
        "inputs": [
            {"name": name, "value": _tree(name, tree)}
            for name, tree in zip(coding.names, coding.inputs, strict=True)
        ],
        "outputs": list(response.names),
        "classes": response.kind and {"type": response.kind, "levels": list(response.levels)},
        "binary": response.kind is None and fit.has_binary_targets,
        "fixed": [] if network.fixed is None else (np.flatnonzero(network.fixed) + 1).tolist(),
        "repetitions": [_repetition(run) for run in fit.runs],
    }


def _column(name: str, kind: str) -> dict[str, object]:
    if kind == "naive":
        return {"name": name, "type": "datetime", "naive": True}
    return {"name": name, "type": kind}


def _cannot_hold(what: str) -> ValueError:
    return ValueError(f"The model file cannot hold {what}. Use pickle to save this fit.")


def _built_in(name: str, function: Function) -> str:
    if not isinstance(function, str):
        raise _cannot_hold(f"a custom '{name}', since it holds no code")
    return function


def _float(value: float) -> float | str:
    return value if math.isfinite(value) else {math.inf: "Inf", -math.inf: "-Inf"}.get(value, "NaN")


def _tree(name: str, tree: Tree, depth: int = 1) -> dict[str, Any]:
    if depth > MAX_DEPTH:
        raise _cannot_hold(f"the predictor {name}, which is nested over {MAX_DEPTH} deep")
    match tree:
        case Column(column):
            return {"column": column}
        case Number(value):
            return {"number": _float(value)}
        case Text(text):
            return {"text": text}
        case Level(factor, level):
            return {"factor": factor, "level": level}
        case Call(function, arguments):
            return {"call": function, "args": [_tree(name, part, depth + 1) for part in arguments]}
    raise _cannot_hold(f"{tree.call.name}, since it holds no code")


def _repetition(run: Run) -> dict[str, Any]:
    return {
        "outcome": run.outcome,
        "steps": run.steps,
        "error": _float(run.error),
        "reached_threshold": _float(run.reached_threshold),
        "aic": None if run.aic is None else _float(run.aic),
        "bic": None if run.bic is None else _float(run.bic),
        "weights": list(map(_float, run.flat_weights.tolist())),
        "startweights": list(map(_float, run.flat_startweights.tolist())),
    }
