"""Arithmetic on arrays that rounds as R's does, where NumPy's need not."""

import numpy as np
from numpy.typing import ArrayLike

from .._cffi import lib
from .core import Floats, pointer

LIBM = [name.removeprefix("libm_") for name in dir(lib) if name.startswith("libm_")]


def libm(name: str, values: ArrayLike) -> Floats:
    result = np.array(values, np.float64)
    getattr(lib, f"libm_{name}")(pointer(result), result.size)
    return result


def power(base: ArrayLike, exponent: ArrayLike) -> Floats:
    bases, exponents = np.broadcast_arrays(base, exponent)
    result = np.array(bases, np.float64)
    lib.map_power(pointer(result), pointer(np.array(exponents, np.float64)), result.size)
    return result


def long_sum(values: ArrayLike) -> np.longdouble:
    """Add from first to last, column by column, in long double."""
    return np.longdouble(np.cumsum(np.ravel(values, "F"), dtype=np.longdouble)[-1])


def column_mean(values: Floats) -> float:
    return float(long_sum(values) / len(values))


def mean(values: Floats) -> float:
    """Unlike colMeans(), mean() corrects its first estimate."""
    first = long_sum(values) / len(values)
    return float(first + long_sum(values.astype(np.longdouble) - first) / len(values))


def variance(values: Floats) -> float:
    deviations = values.astype(np.longdouble) - mean(values)
    return float(long_sum(deviations * deviations) / (len(values) - 1))


def root_mean_square(values: Floats) -> float:
    """The divisor of scale()."""
    return float(np.sqrt(float(long_sum(values * values)) / max(1, len(values) - 1)))
