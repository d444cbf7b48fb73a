"""The coding of predictors as part of the graph: from a tensor a column to the network's inputs."""

import itertools
import math
from typing import Any

import numpy as np

from ..._design.coding import Coding
from ..._design.trees import Call, Column, Level, Number, PythonResult, Text, Tree, is_labels, nodes
from .functions import FUNCTIONS
from .graph import ML, Graph, Value

# A tensor of text has no missing value. The last three are what Python's print as.
_MISSING_TEXTS = ("", "nan", "None", "<NA>")


class Coder:
    def __init__(self, graph: Graph, coding: Coding, dtype: np.dtype[Any]) -> None:
        if "" in coding.columns:
            raise ValueError("ONNX cannot take a column with no name. Pass inputs='matrix'.")
        self._graph, self._coding, self._dtype = graph, coding, dtype
        # float32 would round a time to two minutes.
        types = {"category": np.dtype(object), "number": dtype}
        self._columns = {
            name: graph.input(name, types.get(kind, np.float64))
            for name, kind in coding.columns.items()
        }
        self._codes = {name: self._factor_codes(name) for name in coding.factors}
        self._positions = {
            name: {level: float(at) for at, level in enumerate(factor.levels)}
            for name, factor in coding.factors.items()
        }

    def inputs(self) -> Value:
        """Give the matrix of coded inputs."""
        groups = itertools.groupby(self._coding.inputs, self._block_key)
        return self._graph.apply("Concat", *(self._block([*trees]) for _, trees in groups), axis=1)

    def _block_key(self, tree: Tree) -> object:
        """Neighbouring indicators of a factor are one block, and so are plain numeric columns.

        A node for each would make onnxruntime's time to load a model quadratic in their number.
        """
        if isinstance(tree, Column) and self._coding.columns[tree.name] == "number":
            return Column
        return tree.factor if isinstance(tree, Level) else object()

    def _block(self, trees: list[Any]) -> Value:
        first = trees[0]
        if self._block_key(first) is Column:
            columns = self._graph.apply(
                "SequenceConstruct", *(self._columns[t.name] for t in trees)
            )
            return columns("ConcatFromSequence", axis=1, new_axis=1).cast(np.float64)
        if not isinstance(first, Level):
            return self._as_column(self._number(first), first)
        name = first.factor
        codes = self._as_column(self._codes[name], self._coding.factors[name].value)
        positions = [self._positions[name][tree.level] for tree in trees]
        return FUNCTIONS["==", 2](codes, self._graph.value(positions))

    def _as_column(self, value: Value, tree: Tree) -> Value:
        if not any(isinstance(node, Column) for node in nodes([tree])):
            value = value("Expand", next(iter(self._columns.values()))("Shape"))
        return value("Unsqueeze", np.array([1], np.int64))

    def _number(self, tree: Tree) -> Value:
        match tree:
            case Column(name):
                return self._columns[name].cast(np.float64)
            case Number(value):
                return self._graph.value(float(value))
            case Level(factor, level):
                position = self._graph.value(self._positions[factor][level])
                return FUNCTIONS["==", 2](self._codes[factor], position)
            case Call(function, (left, right)) if is_labels(left, self._coding.columns):
                return self._compare_labels(function, left, right)
            case Call(function, arguments):
                return FUNCTIONS[function, len(arguments)](*map(self._number, arguments))
        assert isinstance(tree, PythonResult)
        raise ValueError(
            f"ONNX cannot hold the predictor {tree.call.name}, which needs Python code. Make it a "
            "column, or pass inputs='matrix' to export the network alone."
        )

    def _text(self, tree: Tree) -> Value:
        if isinstance(tree, Text):
            return self._graph.value(tree.value)
        assert isinstance(tree, Column)
        return self._columns[tree.name]

    def _compare_labels(self, function: str, *pair: Tree) -> Value:
        result = self._text(pair[0]).equals(self._text(pair[1])).cast(np.float64)
        known = {tree.value for tree in pair if isinstance(tree, Text)}
        factors = self._coding.factors.values()
        for column in (tree for tree in pair if isinstance(tree, Column)):
            levels = known.union(*(factor.levels for factor in factors if factor.value == column))
            missing = {text: 0 for text in _MISSING_TEXTS if text not in levels}
            if missing:
                result = (
                    _look_up(self._text(column), missing, 1)
                    .equals(np.int64(0))
                    .where(math.nan, result)
                )
        return result if function == "==" else 1.0 - result

    def _factor_codes(self, name: str) -> Value:
        """Give each row's position among the levels, or NaN. An unknown level fails the run."""
        factor = self._coding.factors[name]
        count = len(factor.levels)
        if is_labels(factor.value, self._coding.columns):
            positions = dict.fromkeys(_MISSING_TEXTS, count)
            positions |= {level: at for at, level in enumerate(factor.levels)}
            found = _look_up(self._text(factor.value), positions, count + 1)
        else:
            found = self._match_numbers(factor.value, factor.levels)
        # The index is then out of range, and runtimes report the node's name.
        failure = f"{name} has a level that training did not see"
        return self._graph.apply(
            "Gather", [*map(float, range(count)), math.nan], found, name=failure
        )

    def _match_numbers(self, tree: Tree, levels: tuple[str, ...]) -> Value:
        """Numbers match a level to 15 digits, and float32 ones as closely as they can."""
        value, numbers = self._number(tree), np.array([*map(_level_number, levels)])
        with np.errstate(all="ignore"):
            unit = 10 ** (np.floor(np.log10(np.abs(numbers))) - 14)
            slack = np.where(np.abs(numbers) < 1e15, unit / 2, 0)
            rounded = numbers.astype(self._dtype).astype(np.float64)
        if isinstance(tree, Column) and len(np.unique(rounded)) == len(rounded):
            numbers = rounded if self._coding.columns[tree.name] == "number" else numbers
        column = value("Reshape", np.array([-1, 1], np.int64))
        matches = (column - numbers)("Abs")("LessOrEqual", slack)("Or", column.equals(numbers))
        # After the levels come "missing" and "unknown", of which the first that holds is taken.
        choices = matches, column.is_missing(), column.is_missing()("Not")
        flags = self._graph.apply("Concat", *choices, axis=1).cast(np.float32)
        return flags("ArgMax", axis=1, keepdims=0)


def _level_number(level: str) -> float:
    try:
        return float({"FALSE": "0", "TRUE": "1"}.get(level, level))
    except ValueError:
        return math.nan


def _look_up(texts: Value, positions: dict[str, int], otherwise: int) -> Value:
    return texts(
        "LabelEncoder",
        domain=ML,
        keys_strings=list(positions),
        values_int64s=list(positions.values()),
        default_int64=otherwise,
    )
