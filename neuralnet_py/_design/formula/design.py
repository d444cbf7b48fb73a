"""The inputs and targets to train on, coded as R's model.matrix and neuralnet code them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

import numpy as np

from ..._native import host as _host
from ..._native.core import Floats
from ..._native.table import first_non_finite
from ..._support.arguments import wrong_type
from ..coding import Coding, Response
from ..data import Data
from ..labels import MISSING, Labels
from ..trees import Call, Column, Factor, Level, Tree, nodes
from .compiler import Compiler, Variable
from .misread_text import check_not_misread
from .rowwise import check_rowwise
from .syntax import Name, Syntax, deparse
from .terms import Term, expand

MAX_COLUMNS_A_TERM = 10_000


@dataclass(frozen=True)
class Inputs:
    """The coded predictors. Their matrix is made last, once the network's size has been checked."""

    coding: Coding
    compiler: Compiler
    formula: str | None = None

    @property
    def data(self) -> Data:
        return self.compiler.data

    def matrix(self) -> Floats:
        if self.data.holds_numbers:
            matrix = np.array(self.data.matrix, np.float64)
            return _checked(matrix, self.coding.names, self.data)
        matrix = _matrix(self.compiler, self.coding.inputs, self.coding.names)
        self.compiler.release()
        return matrix


@dataclass(frozen=True)
class Targets:
    response: Response
    matrix: Floats


def from_formula(
    formula: object, data: object, context: Mapping[str, Any]
) -> tuple[Inputs, Targets]:
    if not isinstance(formula, str):
        raise wrong_type("formula", "text such as 'y ~ a + b'", formula)
    compiler = Compiler(_with_rows(Data("data", data)), context)
    if compiler.data.frame is None:
        raise TypeError("'data' needs named columns. For arrays, use train(X, y).")
    try:
        responses, terms, names = expand(formula, compiler.data.names)
        compiler.data.locate([name.name for name in names])
        targets = _targets(compiler, responses)
        return Inputs(_coding(compiler, terms), compiler, formula), targets
    except RecursionError:
        raise ValueError("'formula' is nested too deeply.") from None


def from_arrays(X: object, y: object) -> tuple[Inputs, Targets]:
    predictors, responses = _with_rows(Data("X", X)), _with_rows(Data("y", y, prefix="y"))
    if predictors.rows != responses.rows:
        raise ValueError(f"'X' has {predictors.rows} rows, but 'y' has {responses.rows}.")
    _check_same_order(predictors.index, responses.index)
    compiler = Compiler(predictors, {})
    if predictors.holds_numbers:
        coding = Coding.plain(predictors.names)
    else:
        coding = _coding(compiler, [(Name(name),) for name in predictors.names])
    targets = _targets(Compiler(responses, {}), [(name, Name(name)) for name in responses.names])
    return Inputs(coding, compiler), targets


def _check_same_order(first: Any, second: Any) -> None:
    """Pairing by position and by label would then give different fits, and either may be meant."""
    if first is None or second is None or first.equals(second):
        return
    if first.nlevels == second.nlevels and first.is_unique and first.isin(second).all():
        raise ValueError(
            "'X' and 'y' have the same row labels in different orders. Pass y.loc[X.index] to pair "
            "the rows by label, or y.to_numpy() to pair them by position."
        )


def _with_rows(data: Data) -> Data:
    if not data.rows or not data.width:
        raise ValueError(f"'{data.argument}' has no {'columns' if data.rows else 'rows'}.")
    return data


def _variable(compiler: Compiler, syntax: Syntax) -> Variable:
    variable = compiler.compile(syntax)
    if next(_columns_read(variable.trees), None) is None:
        raise ValueError(
            f"'formula' has the constant {deparse(syntax)} as a term. Put arithmetic inside I()."
        )
    return variable


def _coding(compiler: Compiler, terms: Sequence[Term]) -> Coding:
    variables = {v: _variable(compiler, v) for v in dict.fromkeys(itertools.chain(*terms))}
    for syntax, variable in variables.items():
        check_rowwise(compiler, variable)
        if variable.kind == "category":
            compiler.factors[deparse(syntax)] = _factor(compiler, syntax, variable)
    names: list[str] = []
    trees: list[Tree] = []
    for position, term in enumerate(terms):
        parts = [_columns(compiler, syntax, variables[syntax], terms, position) for syntax in term]
        if (count := math.prod(map(len, parts))) > MAX_COLUMNS_A_TERM:
            raise ValueError(_too_many(":".join(map(deparse, term)), count))
        # The first variable changes fastest.
        for reversed_cell in itertools.product(*reversed(parts)):
            cell = reversed_cell[::-1]
            names.append(":".join(name for name, _ in cell))
            trees.append(reduce(lambda a, b: Call("*", (a, b)), (tree for _, tree in cell)))
    used = _columns_read(tree for variable in variables.values() for tree in variable.trees)
    kinds = {name: compiler.kinds[name] for name in used}
    kinds.update({name: "number" for name, kind in kinds.items() if kind == "logical"})
    return Coding(tuple(names), tuple(trees), kinds, compiler.factors)


def _columns(
    compiler: Compiler, syntax: Syntax, variable: Variable, terms: Sequence[Term], position: int
) -> list[tuple[str, Tree]]:
    """Give the named columns that a variable brings to the term at `position`."""
    name = syntax.name if isinstance(syntax, Name) else deparse(syntax)
    if variable.kind != "category":
        if len(variable.trees) == 1:
            return [(name, variable.trees[0])]
        return [(f"{name}{j}", tree) for j, tree in enumerate(variable.trees, 1)]
    # The first level is left out if an earlier term covers the rest of this one.
    rest = set(terms[position]) - {syntax}
    covered = not rest or any(rest.issubset(term) for term in terms[:position])
    factor = deparse(syntax)
    levels = compiler.factors[factor].levels[covered:]
    return [(name + level, Level(factor, level)) for level in levels]


def _columns_read(trees: Iterable[object]) -> Iterator[str]:
    return (node.name for node in nodes(trees) if isinstance(node, Column))


def _labels(compiler: Compiler, name: str, variable: Variable) -> Labels:
    labels = compiler.evaluator.labels(variable.trees[0])
    if variable.levels is not None:
        levels = list(dict.fromkeys(variable.levels))
        codes = labels.recode(levels)
        labels = Labels(np.where(codes < len(levels), codes, MISSING), levels, labels.from_numbers)
    if labels.codes.min() == MISSING:
        raise _unusable(name, "a missing value", int(labels.codes.argmin()), compiler.data)
    return labels


def _factor(compiler: Compiler, syntax: Syntax, variable: Variable) -> Factor:
    name = deparse(syntax)
    labels = _labels(compiler, name, variable)
    levels = labels.used()
    if isinstance(syntax, Name) and labels.dtype is None:
        check_not_misread(levels, f"The predictor {name}")
    if len(levels) == 1:
        raise ValueError(f"The predictor {name} has only one level, {levels[0]!r}. Leave it out.")
    return Factor(variable.trees[0], tuple(levels))


def _targets(compiler: Compiler, responses: Sequence[tuple[str | None, Syntax]]) -> Targets:
    names: list[str] = []
    trees: list[Tree] = []
    for given, syntax in responses:
        name, variable = given or deparse(syntax), _variable(compiler, syntax)
        if variable.kind == "category":
            if len(responses) > 1:
                raise ValueError(f"The categorical response {name} must be the only response.")
            return _class_targets(compiler, name, variable, declared=not isinstance(syntax, Name))
        several = len(variable.trees) > 1
        names += [f"{name}{j + 1}" if several else name for j in range(len(variable.trees))]
        trees += variable.trees
    if not names:
        raise ValueError("'formula' has no response.")
    matrix = _matrix(compiler, trees, names)
    if len(names) == 1 and variable.kind == "logical":
        return Targets(Response(tuple(names), "logical", ("FALSE", "TRUE")), matrix)
    return Targets(Response(tuple(names)), matrix)


def _class_targets(compiler: Compiler, name: str, variable: Variable, declared: bool) -> Targets:
    labels = _labels(compiler, name, variable)
    classes = _host.current.get().sort_labels(labels.used())
    is_text = not (labels.from_numbers or variable.levels or labels.dtype is not None)
    # Whole numbers alone are taken for the names of classes.
    if is_text and not declared and not all(map(str.isdecimal, classes)):
        check_not_misread(classes, f"The response {name}")
    if len(classes) > MAX_COLUMNS_A_TERM:
        raise ValueError(_too_many(name, len(classes)))
    if len(classes) == 1:
        raise ValueError(f"The response {name} has only one class, {classes[0]!r}.")
    matrix = np.zeros((len(labels.codes), len(classes)), order="F")
    matrix[np.arange(len(matrix)), labels.recode(classes)] = 1
    kind: Literal["number", "text"] = "number" if labels.from_numbers else "text"
    levels = classes if is_text else labels.levels
    return Targets(Response(tuple(classes), kind, tuple(levels), labels.dtype), matrix)


def _too_many(name: str, count: int) -> str:
    return (
        f"{name} would take {count} columns, and the limit is {MAX_COLUMNS_A_TERM}. "
        "Is it an identifier, or numbers stored as text?"
    )


def _matrix(compiler: Compiler, trees: Sequence[Tree], names: Sequence[str]) -> Floats:
    matrix = np.empty((compiler.data.rows, len(trees)), order="F")
    for position, tree in enumerate(trees):
        matrix[:, position] = compiler.evaluator.numbers(tree)
    if first_non_finite(matrix):
        # A gap in a column is the cause to name, though scale() spreads it to every row.
        for name in dict.fromkeys(_columns_read(trees)):
            if compiler.kinds[name] != "category":
                _checked(compiler.evaluator.numbers(Column(name))[:, None], [name], compiler.data)
        _checked(matrix, names, compiler.data)
    return matrix


def _checked(matrix: Floats, names: Sequence[str], data: Data) -> Floats:
    if found := first_non_finite(matrix):
        what = "a missing value or NaN" if np.isnan(matrix[found]) else "an infinite value"
        raise _unusable(names[found[1]], what, found[0], data)
    return matrix


def _unusable(name: str, what: str, row: int, data: Data) -> ValueError:
    return ValueError(
        f"In '{data.argument}', {name} has {what} in {data.describe_row(row)}. "
        "Drop or fill in such rows."
    )
