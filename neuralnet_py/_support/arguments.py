"""Checks of the types of users' arguments. The core checks their ranges."""

import itertools
import math
import numbers
import os
import reprlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def listing(names: Collection[str], most: int = 12) -> str:
    return ", ".join(map(repr, itertools.islice(names, most))) + ", ..." * (len(names) > most)


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"'{name}' must be {expected}, not {reprlib.repr(value)}.")


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, int, numbers.Real)):
        raise wrong_type(name, "a number", value)
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def whole(name: str, value: object, lowest: int, highest: int) -> int:
    result = number(name, value)
    if not (lowest <= result <= highest and result.is_integer()):
        raise ValueError(
            f"'{name}' must be a whole number from {lowest} to {highest}, not {result:.15g}."
        )
    return int(result)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise ValueError(f"'{name}' must be one of {listing(choices)}, not {reprlib.repr(value)}.")


def c_string(name: str, value: object) -> bytes:
    if not isinstance(value, str) or not value.isprintable():
        raise wrong_type(name, "a name", value)
    return value.encode()


def rectangular(name: str, value: object) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        raise wrong_type(name, "a rectangular array", value) from None


def array(name: str, value: object) -> NDArray[np.float64]:
    result = rectangular(name, value)
    if result.dtype.kind not in "fiu":
        raise wrong_type(name, "numbers", value)
    return result.astype(np.float64)


def vector(name: str, value: object) -> NDArray[np.float64]:
    result = array(name, value)
    if result.ndim > 1:
        raise wrong_type(name, "a number or a flat sequence of numbers", value)
    return result.ravel()


def pair(name: str, value: Any, keys: tuple[str, str]) -> tuple[float, float]:
    """Read two numbers, given in order or by name."""
    expected = f"two numbers, or a dict of {keys[0]!r} and {keys[1]!r}"
    if hasattr(value, "keys"):
        if set(value.keys()) != set(keys):
            raise wrong_type(name, expected, value)
        value = [value[key] for key in keys]
    values = vector(name, value)
    if len(values) != 2:
        raise wrong_type(name, expected, value)
    return float(values[0]), float(values[1])


def mapping(name: str, value: object) -> dict[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise wrong_type(name, "a dict", value)
    return dict(value)


def file_path(name: str, value: object) -> Path:
    if not isinstance(value, (str, os.PathLike)) or not os.fspath(value) or "\0" in str(value):
        raise wrong_type(name, "a file's path", value)
    return Path(value).expanduser()
