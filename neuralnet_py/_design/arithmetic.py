"""R's operators where NumPy's differ: in rounding, and at zeros, infinities and huge numbers."""

import numpy as np

from .._native import rmath
from .._native.core import Floats

_HUGE = 1 / np.finfo(np.longdouble).eps  # from here on every long double is whole


def power(base: Floats, exponent: Floats) -> Floats:
    """R drops the sign of a zero base, and raises no negative base to an infinite power."""
    is_whole = np.isfinite(exponent) & (exponent == np.floor(exponent))
    result = np.where((base < 0) & ~is_whole, np.nan, rmath.power(base + 0.0, exponent))
    return np.where(np.isinf(base) & (result == 0), 0.0, result)


def _opposed(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.sign(left) * np.sign(right) < 0)


def _rest(left: Floats, right: Floats) -> Floats:
    """R takes the remainder in long double, and then corrects it once."""
    return np.asarray(left - np.asarray(np.floor(left / right), np.longdouble) * right)


def modulo(left: Floats, right: Floats) -> Floats:
    rest = _rest(left, right)
    usual = np.asarray(rest - np.floor(rest / right) * right, np.float64)
    small = np.where(
        abs(left) == abs(right), 0, np.where(_opposed(left, right), left + right, left)
    )
    is_small = (abs(right) > _HUGE) & np.isfinite(left) & (abs(left) <= abs(right))
    return np.where(is_small, small, usual)


def quotient(left: Floats, right: Floats) -> Floats:
    ratio = left / right
    usual = np.asarray(np.floor(ratio) + np.floor(_rest(left, right) / right), np.float64)
    usual = np.where(abs(ratio) < 1, np.where(_opposed(left, right), -1.0, 0.0), usual)
    return np.where(abs(ratio) <= _HUGE, usual, ratio)


def round_to(values: Floats, digits: Floats) -> Floats:
    """Take the nearer of the two doubles around each value that have so many decimals."""
    digits, size = np.floor(digits + 0.5), abs(values)
    scale = np.asarray(np.longdouble(10) ** abs(digits), np.float64)
    scale = np.where(digits < 0, 1 / scale, scale)
    steps = np.floor(size * scale)
    below, above = steps / scale, np.ceil(size * scale) / scale
    down, up = size - below, above - size
    nearer = np.where((down < up) | ((down == up) & (steps % 2 == 0)), below, above)
    is_exact = digits + (np.frexp(size)[1] - 0.5) * np.log10(2) > 15
    rounded = np.where(is_exact | ~np.isfinite(size), values, np.copysign(nearer, values))
    return np.where(digits == 0, np.rint(values), rounded)
