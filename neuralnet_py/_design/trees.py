"""Expressions as data: what computes a network's input from the columns. See docs/model-file.md."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np

from .._native import rmath
from .._native.core import Floats
from .._support.arguments import listing
from . import arithmetic
from .data import Values
from .labels import MISSING, Codes, Labels


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Level:
    factor: str
    level: str


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Tree", ...]


@dataclass(eq=False)
class PythonCall:
    """A function outside the fixed list. Its arguments are trees, factors or plain values."""

    name: str
    function: Callable[..., Any] | str  # formulaic's go by name, since some cannot be pickled
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    # Arguments and keywords on a few training rows, and what the user's function made of them.
    witness: tuple[list[Any], dict[str, Any], Floats] | None = None

    def __call__(self, arguments: list[Any], keywords: dict[str, Any], rows: int) -> Floats:
        function = self.function
        if isinstance(function, str):
            function = find_function(function, {})
        with np.errstate(all="ignore"):
            result = function(*arguments, **keywords)
        if isinstance(result, Mapping):  # formulaic's splines
            result = np.column_stack(list(result.values()))
        matrix = np.asarray(result)
        if matrix.dtype.kind not in "fiub" or matrix.shape[:1] != (rows,):
            raise ValueError(f"{self.name} must give numbers, one or more for each row.")
        return matrix.astype(np.float64).reshape(rows, int(np.prod(matrix.shape[1:])))

    def check_unchanged(self) -> None:
        if self.witness is None:
            return
        arguments, keywords, before = copy.deepcopy(self.witness)
        now = self(arguments, keywords, len(before))
        if now.shape != before.shape or not np.allclose(now, before, 1e-9, 0, equal_nan=True):
            raise ValueError(
                f"{self.name} no longer gives what it gave in training. Restore the function and "
                "the variables that it reads, or train again."
            )


def find_function(name: str, context: Mapping[str, Any]) -> Any:
    """Look up a name such as "poly" or "np.cbrt" in the context, or among formulaic's."""
    from formulaic.transforms import TRANSFORMS

    known = {**TRANSFORMS, **context}
    first, *attributes = name.split(".")
    return known.get(name) or reduce(
        lambda owner, attribute: getattr(owner, attribute, None), attributes, known.get(first)
    )


@dataclass(frozen=True)
class PythonResult:
    """One column of what a PythonCall returns."""

    call: PythonCall
    position: int


Tree: TypeAlias = Column | Number | Text | Level | Call | PythonResult


@dataclass(frozen=True)
class Factor:
    value: Tree
    levels: tuple[str, ...]


def _compare(test: Callable[..., Any], left: Floats, right: Floats) -> Floats:
    return np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right))


def _not(value: Floats) -> Floats:
    return np.where(np.isnan(value), np.nan, value == 0)


def _and(left: Floats, right: Floats) -> Floats:
    return np.where((left == 0) | (right == 0), 0, _compare(np.logical_and, left, right))


def _or(left: Floats, right: Floats) -> Floats:
    return _not(_and(_not(left), _not(right)))


def _ifelse(test: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}

# By name and number of arguments.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("-", 1): np.negative,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): arithmetic.power,
    ("%%", 2): arithmetic.modulo,
    ("%/%", 2): arithmetic.quotient,
    ("pmin", 2): lambda left, right: np.where(
        left == right, left, np.minimum(left, right)
    ),  # 0, -0
    ("pmax", 2): lambda left, right: np.where(left == right, left, np.maximum(left, right)),
    ("!", 1): _not,
    ("&", 2): _and,
    ("|", 2): _or,
    ("ifelse", 3): _ifelse,
    ("abs", 1): np.abs,
    ("sign", 1): np.sign,
    ("sqrt", 1): np.sqrt,
    ("floor", 1): np.floor,
    ("ceiling", 1): np.ceil,
    ("trunc", 1): np.trunc,
    ("round", 1): np.rint,
    ("round", 2): arithmetic.round_to,
    ("is.na", 1): lambda value: np.isnan(value) * 1.0,
    **{(name, 2): partial(_compare, test) for name, test in COMPARISONS.items()},
    **{(name, 1): partial(rmath.libm, name) for name in rmath.LIBM},
}


class Evaluator:
    """Computes trees on one set of columns."""

    def __init__(
        self, columns: Mapping[str, Values], factors: Mapping[str, Factor], rows: int
    ) -> None:
        self.columns, self._factors, self.rows = columns, factors, rows
        self._codes: dict[str, tuple[Codes, dict[str, int]]] = {}
        self.python_results: dict[PythonCall, Floats] = {}

    def on(self, rows: Codes, names: Iterable[str]) -> "Evaluator":
        """Give an evaluator that sees only a copy of some rows and columns."""
        columns = {name: self.columns[name].on(rows) for name in names}
        return Evaluator(columns, self._factors, len(rows))

    def numbers(self, tree: Tree) -> Floats:
        if isinstance(tree, Column):
            value = self.columns[tree.name].content
        else:
            value = np.broadcast_to(self._evaluate(tree), self.rows)
        assert not isinstance(value, Labels)
        return value

    def labels(self, tree: Tree) -> Labels:
        exact = isinstance(tree, Column) and self.columns[tree.name].exact
        value = exact or self._evaluate(tree)
        if isinstance(value, Labels):
            return value
        return Labels.of_numbers(np.broadcast_to(value, self.rows), is_logical(tree))

    def python_result(self, call: PythonCall) -> Floats:
        if call not in self.python_results:
            call.check_unchanged()
            self.python_results[call] = call(*self.python_arguments(call), self.rows)
        return self.python_results[call]

    def python_arguments(self, call: PythonCall) -> tuple[list[Any], dict[str, Any]]:
        keywords = {key: self._python_argument(call, value) for key, value in call.keywords.items()}
        return [self._python_argument(call, value) for value in call.arguments], keywords

    def _python_argument(self, call: PythonCall, argument: Any) -> Any:
        if isinstance(argument, Factor):  # as level numbers from 1, or NaN
            codes = self._level_codes(call.name, argument)
            return np.where(codes == MISSING, np.nan, codes + 1)
        if not isinstance(argument, Tree):
            return argument
        value = self._evaluate(argument)
        if isinstance(value, Labels):
            return np.array([*value.levels, None], object)[value.codes]
        return np.array(value)

    def _evaluate(self, tree: Tree) -> Any:
        match tree:
            case Column(name):
                return self.columns[name].content
            case Number(value):
                return np.float64(value)
            case Text(value):
                return Labels(np.zeros(self.rows, np.intp), [value])
            case Level(factor, level):
                codes, positions = self._factor_codes(factor)
                return np.where(codes == MISSING, np.nan, codes == positions[level])
            case PythonResult(call, position):
                return self.python_result(call)[:, position]
        values = [self._evaluate(argument) for argument in tree.arguments]
        if isinstance(values[0], Labels):
            values = _common_codes(*values)
        with np.errstate(all="ignore"):  # NaN and Inf are reported with their row, later
            return np.asarray(FUNCTIONS[tree.function, len(values)](*values))

    def _factor_codes(self, name: str) -> tuple[Codes, dict[str, int]]:
        if name not in self._codes:
            factor = self._factors[name]
            positions = {level: at for at, level in enumerate(factor.levels)}
            self._codes[name] = self._level_codes(name, factor), positions
        return self._codes[name]

    def _level_codes(self, name: str, factor: Factor) -> Codes:
        labels = self.labels(factor.value)
        codes = labels.recode(factor.levels)
        unseen = np.flatnonzero(codes == len(factor.levels))
        if len(unseen):
            raise ValueError(
                f"{name} has the level {labels.levels[labels.codes[unseen[0]]]!r} in row "
                f"{unseen[0]}, which training did not see. Its levels are {listing(factor.levels)}."
            )
        return codes


def _common_codes(left: Labels, right: Labels) -> list[Floats]:
    """Give numbers that are equal where the labels are."""
    if right.from_numbers:
        left, right = right, left
    pair = left.recode(right.levels), right.codes
    return [np.where(codes == MISSING, np.nan, codes) for codes in pair]


def nodes(trees: Iterable[object]) -> Iterator[object]:
    """Give the trees and everything under them."""
    for tree in trees:
        yield tree
        if isinstance(tree, Call):
            yield from nodes(tree.arguments)
        elif isinstance(tree, Factor):
            yield from nodes([tree.value])
        elif isinstance(tree, PythonResult):
            yield from nodes([*tree.call.arguments, *tree.call.keywords.values()])


def columns_read(trees: Iterable[object]) -> Iterator[str]:
    return (node.name for node in nodes(trees) if isinstance(node, Column))


def is_logical(tree: Tree) -> bool:
    return isinstance(tree, Call) and tree.function in (*COMPARISONS, *"!&|", "is.na")


def is_labels(tree: Tree, kinds: Mapping[str, str]) -> bool:
    return isinstance(tree, Text) or (isinstance(tree, Column) and kinds[tree.name] == "category")
