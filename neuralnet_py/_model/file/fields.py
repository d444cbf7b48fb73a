"""Typed access to parsed JSON, whose errors say where in the document they are."""

import math
import reprlib
import sys
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..._native.core import Floats

_NON_FINITE = {"NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}


class ModelFileError(ValueError):
    """A model file is damaged, of a newer version, or no model file at all."""


class Field:
    def __init__(self, value: Any, path: str = "") -> None:
        self.value, self.path = value, path

    def damaged(self, expected: str) -> ModelFileError:
        return ModelFileError(
            f"The model file is damaged: '{self.path}' must be {expected}, "
            f"not {reprlib.repr(self.value)}."
        )

    def __contains__(self, key: str) -> bool:
        if not isinstance(self.value, dict):
            raise self.damaged("an object")
        return key in self.value

    def __getitem__(self, key: str) -> "Field":
        path = f"{self.path}.{key}".lstrip(".")
        if key not in self:
            raise ModelFileError(f"The model file is damaged: '{path}' is missing.")
        return Field(self.value[key], path)

    def items(self, least: int = 0) -> list["Field"]:
        if not isinstance(self.value, list) or len(self.value) < least:
            raise self.damaged("a list" + " that is not empty" * least)
        return [Field(item, f"{self.path}[{at}]") for at, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.damaged("text")
        return self.value

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items(1))

    def one_of(self, choices: Collection[str], described: str = "") -> Any:
        if self.text() not in choices:
            raise self.damaged(described or "one of " + ", ".join(choices))
        return self.value

    def distinct(self, names: Sequence[str]) -> None:
        if len(set(names)) < len(names):
            raise self.damaged("a list with no name twice")

    def whole(self, lowest: int, highest: int = 2**53) -> int:
        value = self.value
        if type(value) not in (int, float) or not lowest <= value <= highest or value % 1:
            raise self.damaged(f"a whole number from {lowest} to {highest}")
        return int(value)

    def number(self) -> float:
        if isinstance(self.value, str) and self.value in _NON_FINITE:
            return _NON_FINITE[self.value]
        if type(self.value) not in (int, float) or not abs(self.value) <= sys.float_info.max:
            raise self.damaged("a number")
        return float(self.value)

    def numbers(self, count: int) -> Floats:
        if not isinstance(self.value, list) or len(self.value) != count:
            raise self.damaged(f"a list of {count} numbers")
        if (
            set(map(type, self.value)) == {float}
            and np.isfinite(values := np.array(self.value)).all()
        ):
            return values
        return np.array([item.number() for item in self.items()])
