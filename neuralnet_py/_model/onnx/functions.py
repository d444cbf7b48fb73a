"""The trees' functions in doubles, from the operators for which onnxruntime has doubles."""

import functools
import math
from collections.abc import Callable

import numpy as np

from .graph import Value


def _operator(name: str) -> Callable[..., Value]:
    return lambda first, *others: first(name, *others)


def unless_missing(result: Value, *arguments: Value) -> Value:
    """Give NaN wherever an argument is NaN, which runtimes do not promise."""
    for argument in arguments:
        result = argument.is_missing().where(math.nan, result)
    return result


def _comparison(operator: str, x: Value, y: Value) -> Value:
    return unless_missing(x(operator, y).cast(np.float64), x, y)


def _not(x: Value) -> Value:
    return unless_missing(x.equals(0.0).cast(np.float64), x)


def _and(x: Value, y: Value) -> Value:
    return x.equals(0.0)("Or", y.equals(0.0)).where(0.0, unless_missing(x.graph.value(1.0), x, y))


def _power(x: Value, y: Value) -> Value:
    """R drops the sign of a zero base, and raises a negative one to finite whole powers alone."""
    is_whole = (y - y("Floor")).equals(0.0)
    return (x < 0.0)("And", is_whole("Not")).where(math.nan, x.equals(0.0).where(0.0, x)("Pow", y))


def _modulo(x: Value, y: Value) -> Value:
    rest = x("Mod", y, fmod=1)
    return (rest("Sign") * y("Sign") < 0.0).where(rest + y, rest)


def _quotient(x: Value, y: Value) -> Value:
    whole = ((x - x("Mod", y, fmod=1)) / y)("Round")
    whole -= (x("Mod", y, fmod=1)("Sign") * y("Sign") < 0.0).cast(np.float64)
    return whole.is_missing().where(x / y, whole)


def _round_to(x: Value, digits: Value) -> Value:
    """R takes the nearer of the two candidates as doubles, and on a tie the even one."""
    size, power = x("Abs"), x.graph.apply("Pow", 10.0, (digits + 0.5)("Floor"))
    scaled = size * power
    down, up = scaled("Floor") / power, scaled("Ceil") / power
    is_even = scaled("Floor")("Mod", 2.0, fmod=1).equals(0.0)
    is_down = (size - down < up - size)("Or", (size - down).equals(up - size)("And", is_even))
    return unless_missing((scaled < 1e15).where(x("Sign") * is_down.where(down, up), x), digits)


def _logarithm(base: float, x: Value) -> Value:
    """Exact at the powers of the base, since floor() may follow."""
    near = x("Log") / math.log(base)
    return x.graph.apply("Pow", base, near("Round")).equals(x).where(near("Round"), near)


def _log1p(x: Value) -> Value:
    total = x + 1.0
    correction = (total > 0.0)("And", x < 1.0).where(((total - 1.0) - x) / total, 0.0)
    return total("Log") - correction


def _expm1(x: Value) -> Value:
    return (x / 2.0)("Tanh") * (x("Exp") + 1.0)


def _cos(x: Value) -> Value:
    half = (x / 2.0)("Sin")
    return 1.0 - half * half * 2.0


def _atan(x: Value) -> Value:
    """Refine the single-precision angle by the tangent of what it lacks."""
    x = (x("Abs") > 1e30).where(x("Sign") * 1e30, x)
    angle = x.cast(np.float32)("Atan").cast(np.float64)
    sine, cosine = angle("Sin"), _cos(angle)
    return angle + (x * cosine - sine) / (cosine + x * sine)


def softplus(x: Value) -> Value:
    """max(x, 0) + log(1 + exp(-|x|)) cannot overflow."""
    return x("Relu") + _log1p((-x("Abs"))("Exp"))


_SAME = {"abs": "Abs", "sqrt": "Sqrt", "floor": "Floor", "ceiling": "Ceil", "round": "Round"}
_SAME |= {"exp": "Exp", "log": "Log", "sin": "Sin", "tanh": "Tanh", "-": "Neg"}
_ARITHMETIC = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div"}
_COMPARISONS = {"<": "Less", "<=": "LessOrEqual", ">": "Greater", ">=": "GreaterOrEqual"}
_COMPARISONS |= {"==": "Equal"}

# By name and number of arguments, as in _design/trees.py.
FUNCTIONS: dict[tuple[str, int], Callable[..., Value]] = {
    **{(name, 1): _operator(operator) for name, operator in _SAME.items()},
    **{(name, 2): _operator(operator) for name, operator in _ARITHMETIC.items()},
    **{(name, 2): functools.partial(_comparison, test) for name, test in _COMPARISONS.items()},
    ("!=", 2): lambda x, y: _not(_comparison("Equal", x, y)),
    ("!", 1): _not,
    ("&", 2): _and,
    ("|", 2): lambda x, y: _not(_and(_not(x), _not(y))),
    ("ifelse", 3): lambda test, yes, no: unless_missing(test.equals(0.0).where(no, yes), test),
    ("is.na", 1): lambda x: x.is_missing().cast(np.float64),
    ("^", 2): _power,
    ("%%", 2): _modulo,
    ("%/%", 2): _quotient,
    ("pmin", 2): lambda x, y: unless_missing(x("Min", y), x, y),
    ("pmax", 2): lambda x, y: unless_missing(x("Max", y), x, y),
    ("sign", 1): lambda x: unless_missing(x("Sign"), x),
    ("trunc", 1): lambda x: (x < 0.0).where(x("Ceil"), x("Floor")),
    ("round", 2): _round_to,
    ("expm1", 1): _expm1,
    ("log1p", 1): _log1p,
    ("log2", 1): functools.partial(_logarithm, 2.0),
    ("log10", 1): functools.partial(_logarithm, 10.0),
    ("cos", 1): _cos,
    ("tan", 1): lambda x: x("Sin") / _cos(x),
    ("asin", 1): lambda x: _atan(x / ((1.0 - x) * (x + 1.0))("Sqrt")),
    ("acos", 1): lambda x: _atan((1.0 - x)("Sqrt") / (x + 1.0)("Sqrt")) * 2.0,
    ("atan", 1): _atan,
    ("sinh", 1): lambda x: (_expm1(x) - _expm1(-x)) / 2.0,
    ("cosh", 1): lambda x: (x("Exp") + (-x)("Exp")) / 2.0,
}
