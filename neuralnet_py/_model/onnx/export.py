"""A model as an ONNX graph that computes in double precision."""

import functools
import json
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._design.coding import Response
from ..._design.trees import Column
from ..._native.core import ONNX_OPERATORS
from ..._native.functions import Function
from ..._support import arguments, atomic
from ..model import Model
from ..run import Run
from .functions import softplus, unless_missing
from .graph import Graph, Value
from .inputs import Coder

if TYPE_CHECKING:
    from onnx import ModelProto

_COLUMNS = np.array([1], np.int64)  # the axis
_INTEGERS = np.iinfo(np.int64)


def export(
    model: Model, runs: Sequence[Run], path: object, inputs: str | None, dtype: DTypeLike
) -> "ModelProto":
    coding, response = model.coding, model.response_coding
    dtype = np.dtype(dtype)
    arguments.choice("dtype", dtype.name, ("float64", "float32"))
    if inputs is None:
        are_numbers = set(coding.columns.values()) == {"number"}
        is_plain = are_numbers and coding.inputs == tuple(map(Column, coding.columns))
        inputs = "matrix" if is_plain else "columns"
    if arguments.choice("inputs", inputs, ("columns", "matrix")) == "matrix":
        graph = Graph(["inputs"])
        coded = graph.input("inputs", dtype, len(coding.names)).cast(np.float64)
    else:
        graph = Graph(list(coding.columns))
        coded = Coder(graph, coding, dtype).inputs()
    outputs = functools.reduce(Value.__add__, (_network(coded, run) for run in runs))
    if len(runs) > 1:
        outputs /= float(len(runs))

    names: dict[str, object] = {"input_names": coding.names, "output_names": response.names}
    if _is_classifier(model):
        labels = _labels(response)
        best, shares = _classes(outputs, response)
        label_type = object if labels.dtype.kind == "U" else labels.dtype
        graph.output("label", graph.apply("Gather", labels, best), label_type)
        graph.output("probabilities", shares.cast(dtype), dtype, len(labels) - 1)
        names["classes"] = labels[:-1].tolist()
    graph.output("outputs", outputs.cast(dtype), dtype, len(response.names))
    exported = graph.model({key: json.dumps(value) for key, value in names.items()})
    if path is not None:
        atomic.write(path, exported.SerializeToString())
    return exported


def _network(values: Value, run: Run) -> Value:
    *hidden, last = run.weights
    for matrix in hidden:
        values = _layer(values, matrix, "act_fct", run.network.act_fct)
    return _layer(values, last, "output_act_fct", run.network.output_act_fct)


def _layer(values: Value, matrix: NDArray[Any], name: str, function: Function) -> Value:
    if not isinstance(function, str):
        raise ValueError(f"ONNX cannot hold a custom '{name}'.")
    sums, operator = values("Gemm", matrix[1:], matrix[0]), ONNX_OPERATORS[function]
    # onnxruntime has no Softplus for doubles.
    return unless_missing(softplus(sums) if operator == "Softplus" else sums(operator), sums)


def _is_classifier(model: Model) -> bool:
    """Several 0/1 columns may be several labels a row, and then the outputs are the answer."""
    is_one_choice = len(model.output_names) == 1 or model.network.output_act_fct == "softmax"
    return bool(model.response_coding.kind) or (is_one_choice and model.has_binary_targets)


def _labels(response: Response) -> NDArray[Any]:
    """Give the classes, and after them the label of a row that has none."""
    classes: Sequence[Any] = response.levels if response.kind == "text" else response.categories
    if all(isinstance(x, int) and _INTEGERS.min < x <= _INTEGERS.max for x in classes):
        return np.array([*classes, _INTEGERS.min], np.int64)
    if all(isinstance(x, (int, float)) and float(x) == x for x in classes):
        return np.array([*classes, math.nan])
    return np.array([*map(str, classes), ""])


def _classes(outputs: Value, response: Response) -> tuple[Value, Value]:
    """Give each row's class by position, and the shares of Luce's rule, as the core does."""
    graph, count = outputs.graph, len(response.categories)
    if len(response.names) == 1:
        scores = graph.apply("Concat", 1.0 - outputs, outputs, axis=1)
    else:
        columns = {name: at for at, name in enumerate(response.names)}
        order = [columns.get(level, -1) for level in response.levels] or range(count)
        scores = outputs("Gather", np.array(order, np.int64), axis=1)
        scores = graph.value(np.array(order) < 0).where(-math.inf, scores)  # unused classes
    best = scores("ArgMax", axis=1)
    shares = scores("Relu")
    totals = shares("ReduceSum", _COLUMNS)
    winner = best.equals(np.arange(count, dtype=np.int64)).cast(np.float64)
    is_missing = outputs.is_missing().cast(np.float64)("ReduceSum", _COLUMNS) > 0.0
    shares = is_missing.where(math.nan, totals.equals(0.0).where(winner, shares / totals))
    return is_missing.where(np.int64(count), best)("Squeeze", _COLUMNS), shares
