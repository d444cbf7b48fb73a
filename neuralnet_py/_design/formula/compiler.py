"""Turning a formula's variables into trees, with what they learn from the training data fixed."""

import copy
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..._native import rmath
from ..._native.core import Floats
from ..data import Data, Kind, Values
from ..labels import Codes, label
from ..trees import (
    FUNCTIONS,
    Call,
    Column,
    Evaluator,
    Factor,
    Number,
    PythonCall,
    PythonResult,
    Text,
    Tree,
    find_function,
    is_labels,
    is_logical,
)
from .syntax import Apply, Literal, Name, Syntax, deparse

_CONSTANTS = {"pi": math.pi, "Inf": math.inf, "None": None}
_CONSTANTS |= {"T": True, "F": False, "True": True, "False": False}
_SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "mean": rmath.mean,
    "var": rmath.variance,
    "sd": lambda values: np.sqrt(rmath.variance(values)),
    "sum": rmath.long_sum,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}
# NumPy's and formulaic's names for R's functions.
_ALIASES = {
    **{f"np.{name}": name for name, _ in FUNCTIONS},
    **{f"np.arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **{f"np.{name}": name for name in ("mean", "sum", "median", "min", "max")},
    "np.ceil": "ceiling",
    "np.minimum": "pmin",
    "np.maximum": "pmax",
    "np.where": "ifelse",
    "np.power": "^",
    "C": "factor",
    "as.factor": "factor",
    "as.double": "as.numeric",
    "(": "I",
}


class Variable(NamedTuple):
    """Numbers or logicals, in one or more columns, or else labels."""

    kind: Kind
    trees: tuple[Tree, ...]
    levels: tuple[str, ...] | None = None  # as factor(levels =) gave them


def _number(tree: Tree) -> Variable:
    return Variable("logical" if is_logical(tree) else "number", (tree,))


def _call(function: str, *arguments: Tree) -> Call:
    return Call(function, arguments)


class Compiler:
    def __init__(self, data: Data, context: Mapping[str, Any]) -> None:
        self.data, self._context = data, context
        self.kinds: dict[str, Kind] = {}
        self.factors: dict[str, Factor] = {}
        self.kept: Codes | None = None  # the rows in use, unless that is all
        self._columns: dict[str, Values] = {}
        self.evaluator = Evaluator(self._columns, self.factors, data.rows)

    def release(self) -> None:
        """Let go of the columns, many of which are converted copies."""
        self._columns.clear()

    def keep(self, rows: Codes) -> None:
        """Leave the other rows out, once every variable has been compiled."""
        self.kept, results = rows, self.evaluator.python_results
        self._columns = {name: values.on(rows) for name, values in self._columns.items()}
        self.evaluator = Evaluator(self._columns, self.factors, len(rows))
        self.evaluator.python_results = {call: result[rows] for call, result in results.items()}

    def _knows(self, name: str) -> bool:
        return name in self.data or name in self._context or name in _CONSTANTS

    def compile(self, syntax: Syntax) -> Variable:
        if isinstance(syntax, Apply):
            return self._apply(syntax)
        if isinstance(syntax, Name) and (syntax.name in self.data or not self._knows(syntax.name)):
            return self._column(syntax.name)
        value = self._constant(syntax)
        if isinstance(value, str):
            return Variable("category", (Text(value),))
        if not isinstance(value, (int, float, np.number, np.bool_)):
            raise _refusal(syntax, "it must be a column of the data, one number or one label")
        return _number(Number(float(value)))

    def _column(self, name: str) -> Variable:
        if name not in self.kinds:
            (position,) = self.data.locate([name])
            self._columns[name] = self.data.read(position)
            self.kinds[name] = self._columns[name].kind
        return Variable(self.kinds[name], (Column(name),))

    def _is_constant(self, syntax: Syntax) -> bool:
        match syntax:
            case Name(name):
                return name not in self.data and self._knows(name)
            case Apply("c", arguments):
                return all(map(self._is_constant, arguments))
            case Apply("-", (Literal(float()),)):
                return True
        return isinstance(syntax, Literal)

    def _constant(self, syntax: Syntax) -> Any:
        """Give the Python value of an argument that does not depend on the data."""
        match syntax:
            case _ if not self._is_constant(syntax):
                return self._number_constant(syntax)
            case Name(name):
                return self._context[name] if name in self._context else _CONSTANTS[name]
            case Literal(value):
                return int(value) if isinstance(value, float) and value.is_integer() else value
            case Apply("c", arguments):
                return [self._constant(argument) for argument in arguments]
        return -self._constant(syntax.arguments[0])

    def _constants(self, syntax: Syntax) -> list[Any]:
        value = self._constant(syntax)
        return (
            list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        )

    def _number_constant(self, syntax: Syntax) -> float:
        values = np.unique(self.evaluator.numbers(self._numeric(syntax)))
        if len(values) != 1:
            raise _refusal(syntax, "a constant is needed here")
        return float(values[0])

    def _single(self, syntax: Syntax) -> tuple[Kind, Tree]:
        kind, trees, _ = self.compile(syntax)
        if len(trees) != 1:
            raise _refusal(syntax, "it has several columns, where one is needed")
        return kind, trees[0]

    def _numeric(self, syntax: Syntax) -> Tree:
        kind, tree = self._single(syntax)
        if kind == "category":
            raise _refusal(syntax, "it holds labels, where numbers are needed")
        return tree

    def _apply(self, syntax: Apply) -> Variable:
        if syntax.function in self._context:
            return self._python_call(syntax)
        function = _ALIASES.get(syntax.function, syntax.function)
        arguments = syntax.arguments
        if function in _SPECIAL:
            keywords = dict(syntax.keywords)
            try:
                inspect.signature(_SPECIAL[function]).bind(self, *arguments, **keywords)
            except TypeError as error:
                raise _refusal(syntax, str(error)) from None
            return _SPECIAL[function](self, *arguments, **keywords)
        if function in _SUMMARIES and len(arguments) == 1 and {*dict(syntax.keywords)} <= {"na.rm"}:
            values = self.evaluator.numbers(self._numeric(arguments[0]))
            omits = any(self._constant(value) for _, value in syntax.keywords)
            return _number(Number(_summary(_SUMMARIES[function], values, omits)))
        if not syntax.keywords:
            if function in ("pmin", "pmax") and arguments:
                trees = map(self._numeric, arguments)
                return _number(reduce(lambda left, right: _call(function, left, right), trees))
            if function in ("==", "!="):
                return _number(self._equality(function, *arguments))
            if (function, len(arguments)) in FUNCTIONS:
                return _number(_call(function, *map(self._numeric, arguments)))
            if function == "+":
                return self.compile(arguments[0])
        return self._python_call(syntax)

    def _equality(self, function: str, left: Syntax, right: Syntax) -> Tree:
        sides = [self._single(left), self._single(right)]
        trees = [tree for _, tree in sides]
        if (sides[0][0] == "category") != (sides[1][0] == "category"):
            position = int(sides[0][0] == "category")
            other = (left, right)[position]
            if not self._is_constant(other):
                raise _refusal(Apply(function, (left, right)), "it compares labels with numbers")
            trees[position] = Text(label(self._constant(other)))
        if any(kind == "category" and not is_labels(tree, self.kinds) for kind, tree in sides):
            raise _refusal(Apply(function, (left, right)), "compare numbers without factor()")
        return _call(function, *trees)

    def _identity(self, x: Syntax) -> Variable:
        return self.compile(x)

    def _quoted(self, name: Syntax) -> Variable:
        return self._column(str(self._constant(name)))

    def _as_numeric(self, x: Syntax) -> Variable:
        variable = self.compile(x)
        if variable.kind != "category":
            return variable._replace(kind="number")
        (tree,) = variable.trees
        labels = self.evaluator.labels(tree)
        if isinstance(x, Name) and labels.dtype is None:
            raise _refusal(x, "it holds text. For level numbers, write as.numeric(factor(...))")
        arguments = (Factor(tree, variable.levels or tuple(labels.levels)),)
        call = PythonCall(f"as.numeric({deparse(x)})", np.asarray, arguments, {})
        return Variable("number", (PythonResult(call, 0),))

    def _as_integer(self, x: Syntax) -> Variable:
        return _number(_call("trunc", self._numeric(Apply("as.numeric", (x,)))))

    def _among(self, x: Syntax, table: Syntax) -> Variable:
        values = self._constants(table)
        if not values:
            raise _refusal(table, "%in% needs at least one value")
        tests = [self._equality("==", x, Literal(value)) for value in values]
        return _number(_call("&", _either(tests), _call("!", self._is_missing(x).trees[0])))

    def _is_missing(self, x: Syntax) -> Variable:
        tree = self._single(x)[1]
        return _number(_call("is.na", _call("==", tree, tree)))  # which serves for labels too

    def _round(self, x: Syntax, digits: Syntax | None = None) -> Variable:
        return _number(_call("round", *map(self._numeric, [x] if digits is None else [x, digits])))

    def _factor(self, x: Syntax, levels: Syntax | None = None) -> Variable:
        kind, tree = self._single(x)
        if kind == "logical" and not is_logical(tree):
            tree = _call("!=", tree, Number(0))
        given = None if levels is None else tuple(map(label, self._constants(levels)))
        return Variable("category", (tree,), given)

    def _log(self, x: Syntax, base: Syntax | None = None) -> Variable:
        tree = self._numeric(x)
        if base is None:
            return _number(_call("log", tree))
        divisor = self._numeric(base)
        if divisor in (Number(2), Number(10)):
            return _number(_call("log2" if divisor == Number(2) else "log10", tree))
        return _number(_call("/", _call("log", tree), _call("log", divisor)))

    def _scale(
        self, x: Syntax, center: Syntax | None = None, scale: Syntax | None = None
    ) -> Variable:
        tree = self._numeric(x)
        steps = ("-", center, rmath.column_mean), ("/", scale, rmath.root_mean_square)
        for operator, argument, estimate in steps:
            value = True if argument is None else self._constant(argument)
            if value is True:
                value = _summary(estimate, self.evaluator.numbers(tree), omits_gaps=True)
            if not isinstance(value, (int, float, np.number)):
                raise _refusal(Literal(value), "scale() takes TRUE, FALSE or one number")
            if value is not False:
                tree = _call(operator, tree, Number(float(value)))
        return _number(tree)

    def _center(self, x: Syntax) -> Variable:
        return self._scale(x, scale=Literal(False))

    def _python_call(self, syntax: Apply) -> Variable:
        """Call a function of the context, or one of formulaic's transforms."""
        function = find_function(syntax.function, self._context)
        if not callable(function):
            raise _refusal(
                syntax,
                f"there is no function {syntax.function!r} for these arguments. Pass your own as "
                f"context={{{syntax.function!r}: function}}",
            )
        arguments = tuple(map(self._python_argument, syntax.arguments))
        keywords = {key: self._python_argument(value) for key, value in syntax.keywords}
        if inspect.isfunction(function) and "_state" in _parameters(function):
            keywords["_state"] = {}  # filled by the first call, and reused on new data
        if self._context.keys().isdisjoint([syntax.function, syntax.function.partition(".")[0]]):
            function = syntax.function
        call = PythonCall(deparse(syntax), function, arguments, keywords)
        width = self.evaluator.python_result(call).shape[1]
        return Variable("number", tuple(PythonResult(call, j) for j in range(width)))

    def _python_argument(self, syntax: Syntax) -> Any:
        if self._is_constant(syntax):
            return copy.copy(self._constant(syntax))
        return self._single(syntax)[1]


_SPECIAL: dict[str, Callable[..., Variable]] = {
    "I": Compiler._identity,
    "Q": Compiler._quoted,
    "as.numeric": Compiler._as_numeric,
    "as.integer": Compiler._as_integer,
    "%in%": Compiler._among,
    "is.na": Compiler._is_missing,
    "round": Compiler._round,
    "factor": Compiler._factor,
    "log": Compiler._log,
    "scale": Compiler._scale,
    "center": Compiler._center,
}


def _parameters(function: Callable[..., Any]) -> Mapping[str, object]:
    return inspect.signature(function, follow_wrapped=False).parameters


def _summary(function: Callable[[Floats], Any], values: Floats, omits_gaps: bool) -> float:
    if omits_gaps:
        values = values[~np.isnan(values)]
    with np.errstate(all="ignore"):
        return float(function(values)) if len(values) else math.nan


def _either(tests: list[Tree]) -> Tree:
    """Join tests in a balanced tree, which stays shallow however many there are."""
    half = len(tests) // 2
    return _call("|", _either(tests[:half]), _either(tests[half:])) if half else tests[0]


def _refusal(syntax: Syntax, reason: str) -> ValueError:
    return ValueError(f"'formula' cannot use {deparse(syntax)}: {reason}.")
