"""The inputs and targets to train on, coded as R's model.matrix and neuralnet code them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from ..._native import host
from ..._native.core import Floats
from ..._native.table import first_non_finite
from ..._support.arguments import choice, wrong_type
from ..._support.warnings import warn
from ..coding import Coding, Response
from ..data import Data, Flags
from ..labels import MISSING, Codes, Labels
from ..trees import Call, Column, Factor, Level, Tree, columns_read
from .compiler import Compiler, Variable
from .misread_text import check_classes, check_predictor_levels
from .rows import all_missing, check_finite, check_paired, matrix_gaps, read_weights, unusable
from .rowwise import check_rowwise
from .syntax import Name, Syntax, deparse
from .terms import Term, expand

MAX_COLUMNS_A_TERM = 10_000
_BAND = 256


@dataclass(frozen=True)
class Inputs:
    """The coded predictors. Their matrix is made last, once the network's size has been checked."""

    coding: Coding
    compiler: Compiler
    weights: Floats | None
    formula: str | None

    @property
    def data(self) -> Data:
        return self.compiler.data

    @property
    def rows(self) -> Codes | None:
        """The positions of the rows in use, unless that is all."""
        return self.compiler.kept

    @property
    def index(self) -> Any:
        """The labels of the rows in use. An array that lost some has their positions."""
        if self.rows is None:
            return self.data.index
        return self.rows if self.data.index is None else self.data.index[self.rows]

    def matrix(self) -> Any:
        """Give a copy: an array, or a `csr_array` for sparse data."""
        if not self.data.holds_numbers:
            matrix = _matrix(self.compiler, self.coding.inputs, self.coding.names)
            self.compiler.release()
            return matrix
        given = self.data.matrix if self.rows is None else self.data.matrix[self.rows]
        is_shared = self.rows is None
        matrix = (
            given.astype(np.float64, copy=is_shared) if self.data.is_sparse else _by_column(given)
        )
        check_finite(matrix, self.coding.names, self.compiler)
        return matrix


@dataclass(frozen=True)
class Targets:
    response: Response
    matrix: Floats


class _Output(NamedTuple):
    name: str
    syntax: Syntax
    variable: Variable


def from_formula(
    formula: object,
    data: object,
    context: Mapping[str, Any],
    na_action: object = "fail",
    sample_weight: object = None,
) -> tuple[Inputs, Targets]:
    if not isinstance(formula, str):
        raise wrong_type("formula", "text such as 'y ~ a + b'", formula)
    compiler = Compiler(_with_rows(Data("data", data)), context)
    if compiler.data.frame is None:
        raise TypeError("'data' needs named columns. For arrays, use train(X, y).")
    try:
        responses, terms, names = expand(formula, compiler.data.names)
        compiler.data.gather(compiler.data.locate([name.name for name in names]))
        for copied in {syntax for _, syntax in responses}.intersection(itertools.chain(*terms)):
            warn(
                f"The response {deparse(copied)} is among the predictors too, so the network can "
                "copy it."
            )
        return _design(compiler, terms, compiler, responses, na_action, sample_weight, formula)
    except RecursionError:
        raise ValueError("'formula' is nested too deeply.") from None


def from_arrays(
    X: object, y: object, na_action: object = "fail", sample_weight: object = None
) -> tuple[Inputs, Targets]:
    left, right = _with_rows(Data("X", X)), _with_rows(Data("y", y, prefix="y"))
    check_paired(left, right)
    for data in left, right:
        data.gather(range(data.width))
    terms: list[Term] = [] if left.holds_numbers else [(Name(name),) for name in left.names]
    responses = [(name, Name(name)) for name in right.names]
    return _design(
        Compiler(left, {}), terms, Compiler(right, {}), responses, na_action, sample_weight, None
    )


def _design(
    x: Compiler,
    terms: Sequence[Term],
    y: Compiler,
    responses: Sequence[tuple[str | None, Syntax]],
    na_action: object,
    sample_weight: object,
    formula: str | None,
) -> tuple[Inputs, Targets]:
    """As in R's lm(), variables are computed on all rows, and levels found on those in use."""
    omits = choice("na_action", na_action, ("fail", "omit")) == "omit"
    outputs = [_Output(name or deparse(part), part, _variable(y, part)) for name, part in responses]
    variables = {v: _variable(x, v) for v in dict.fromkeys(itertools.chain(*terms))}
    for syntax, variable in variables.items():
        if not isinstance(syntax, Name):
            check_rowwise(x.evaluator, variable)
    weights = read_weights(x.data, sample_weight)
    if omits:
        gaps = np.zeros(x.data.rows, bool) if terms else matrix_gaps(x.data)
        for syntax, variable in variables.items():
            gaps |= _gaps(x, syntax, variable)
        for _, syntax, variable in outputs:
            gaps |= _gaps(y, syntax, variable)
        if weights is not None:
            gaps |= np.isnan(weights)
        if gaps.all():
            raise ValueError("Every row has a missing value.")
        if gaps.any():
            for compiler in {x, y}:
                compiler.keep(np.flatnonzero(~gaps))
            weights = None if weights is None else weights[~gaps]
    targets = _targets(y, outputs)
    coding = _coding(x, terms, variables) if terms else Coding.plain(x.data.names)
    return Inputs(coding, x, weights, formula), targets


def _gaps(compiler: Compiler, syntax: Syntax, variable: Variable) -> Flags:
    if variable.kind == "category":
        gaps = _labels(compiler, variable).codes == MISSING
    else:
        gaps = np.isnan([compiler.evaluator.numbers(tree) for tree in variable.trees]).any(axis=0)
    if gaps.all():
        columns = compiler.evaluator.columns
        if any(0 < columns[name].gaps().mean() < 1 for name in columns_read(variable.trees)):
            raise ValueError(
                f"{deparse(syntax)} is missing in every row. If it uses mean() or the like, give "
                "that na.rm = TRUE."
            )
        raise all_missing(deparse(syntax), compiler)
    return np.asarray(gaps)


def _with_rows(data: Data) -> Data:
    if not data.rows or not data.width:
        raise ValueError(f"'{data.argument}' has no {'columns' if data.rows else 'rows'}.")
    return data


def _variable(compiler: Compiler, syntax: Syntax) -> Variable:
    variable = compiler.compile(syntax)
    is_column = isinstance(syntax, Name) and syntax.name in compiler.data
    if not is_column and next(columns_read(variable.trees), None) is None:
        raise ValueError(
            f"'formula' has the constant {deparse(syntax)} as a term. Put arithmetic inside I()."
        )
    return variable


def _coding(
    compiler: Compiler, terms: Sequence[Term], variables: Mapping[Syntax, Variable]
) -> Coding:
    plain = [s.name for s, v in variables.items() if isinstance(s, Name) and v.kind == "number"]
    if len(plain) == sum(map(len, terms)) == len(terms):  # by far the commonest
        return Coding.plain(plain)
    for syntax, variable in variables.items():
        if variable.kind == "category":
            compiler.factors[deparse(syntax)] = _factor(compiler, syntax, variable)
    names: list[str] = []
    trees: list[Tree] = []
    for term, margins in zip(terms, _covered_margins(terms), strict=True):
        parts = [
            _columns(compiler, syntax, variables[syntax], is_covered)
            for syntax, is_covered in zip(term, margins, strict=True)
        ]
        if (count := math.prod(map(len, parts))) > MAX_COLUMNS_A_TERM:
            raise ValueError(_too_many(":".join(map(deparse, term)), count))
        # The first variable changes fastest.
        for reversed_cell in itertools.product(*reversed(parts)):
            cell = reversed_cell[::-1]
            names.append(":".join(name for name, _ in cell))
            trees.append(reduce(lambda a, b: Call("*", (a, b)), (tree for _, tree in cell)))
    used = columns_read(tree for variable in variables.values() for tree in variable.trees)
    kinds = {name: compiler.kinds[name] for name in used}
    kinds.update({name: "number" for name, kind in kinds.items() if kind == "logical"})
    return Coding(tuple(names), tuple(trees), kinds, compiler.factors)


def _covered_margins(terms: Sequence[Term]) -> Iterator[list[bool]]:
    """Tell for each variable of each term whether an earlier term covers the rest of this one."""
    earlier: dict[Syntax, list[Term]] = defaultdict(list)
    for term in terms:
        rests = [set(term) - {syntax} for syntax in term]
        yield [
            not rest or any(map(rest.issubset, earlier[min(rest, key=lambda v: len(earlier[v]))]))
            for rest in rests
        ]
        for syntax in term:
            earlier[syntax].append(term)


def _columns(
    compiler: Compiler, syntax: Syntax, variable: Variable, is_covered: bool
) -> list[tuple[str, Tree]]:
    """Give the named columns of a variable. A category that is covered loses its first level."""
    name = syntax.name if isinstance(syntax, Name) else deparse(syntax)
    if variable.kind != "category":
        if len(variable.trees) == 1:
            return [(name, variable.trees[0])]
        return [(f"{name}{j}", tree) for j, tree in enumerate(variable.trees, 1)]
    factor = deparse(syntax)
    levels = compiler.factors[factor].levels[is_covered:]
    return [(name + level, Level(factor, level)) for level in levels]


def _labels(compiler: Compiler, variable: Variable) -> Labels:
    labels = compiler.evaluator.labels(variable.trees[0])
    if variable.levels is None:
        return labels
    levels = list(dict.fromkeys(variable.levels))
    codes = labels.recode(levels)
    return Labels(np.where(codes < len(levels), codes, MISSING), levels, labels.from_numbers)


def _complete_labels(compiler: Compiler, name: str, variable: Variable) -> Labels:
    labels = _labels(compiler, variable)
    if labels.codes.min() == MISSING:
        raise unusable(name, True, int(labels.codes.argmin()), compiler)
    return labels


def _factor(compiler: Compiler, syntax: Syntax, variable: Variable) -> Factor:
    name = deparse(syntax)
    labels = _complete_labels(compiler, name, variable)
    levels = labels.used()
    if isinstance(syntax, Name) and labels.dtype is None:
        check_predictor_levels(labels, levels, name)
    if len(levels) == 1:
        raise ValueError(f"The predictor {name} has only one level, {levels[0]!r}. Leave it out.")
    return Factor(variable.trees[0], tuple(levels))


def _targets(compiler: Compiler, outputs: Sequence[_Output]) -> Targets:
    names: list[str] = []
    trees: list[Tree] = []
    for name, syntax, variable in outputs:
        if variable.kind == "category":
            if len(outputs) > 1:
                raise ValueError(f"The categorical response {name} must stand alone.")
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
    labels = _complete_labels(compiler, name, variable)
    classes = host.current.get().sort_labels(labels.used())
    is_text = not (labels.from_numbers or variable.levels or labels.dtype is not None)
    if is_text and not declared:
        check_classes(classes, name)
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
    matrix = np.empty((compiler.evaluator.rows, len(trees)), order="F")
    for position, tree in enumerate(trees):
        matrix[:, position] = compiler.evaluator.numbers(tree)
    if found := first_non_finite(matrix):
        _check_columns(compiler, [trees[found[1]]])
        check_finite(matrix, names, compiler)
    return matrix


def _by_column(given: Any) -> Floats:
    """Copy into the order in which training reads. Bands of rows keep the turning in cache."""
    matrix = np.empty(given.shape, order="F")
    band = len(given) if given.flags.f_contiguous else _BAND
    for first in range(0, len(given), band):
        matrix[first : first + band] = given[first : first + band]
    return matrix


def _check_columns(compiler: Compiler, trees: Sequence[Tree]) -> None:
    """A gap in a column is the cause to name, though mean() spreads it to every row."""
    for name in columns_read(trees):
        if compiler.kinds[name] != "category":
            check_finite(compiler.evaluator.numbers(Column(name))[:, None], [name], compiler)
