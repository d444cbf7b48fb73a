"""Categorical values, whose levels are text as R would print them."""

import numbers
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._native.core import Floats

Codes = NDArray[np.intp]
MISSING = -1
LONG = 1e15  # from here on a whole number has more than the 15 digits that R prints


def label(value: Any) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "TRUE" if value else "FALSE"
    if isinstance(value, numbers.Integral) or not isinstance(value, numbers.Real):
        return str(value)
    number = float(value) + 0.0
    if not np.isfinite(number):
        return {np.inf: "Inf", -np.inf: "-Inf"}.get(number, "NaN")
    rounded = float(f"{number:.15g}")
    # The shorter notation wins, and the fixed one on a tie.
    fixed = np.format_float_positional(rounded, trim="-") if abs(number) < LONG else f"{number:.0f}"
    return min(fixed, np.format_float_scientific(rounded, trim="-"), key=len)


def as_number(level: str) -> str | None:
    try:
        return f"{float(level) + 0.0:.15g}"
    except ValueError:
        return None


@dataclass(frozen=True, eq=False)
class Labels:
    codes: Codes  # positions in `levels`, or MISSING
    levels: list[str]
    from_numbers: bool = False
    dtype: Any = None  # of the pandas categorical that this came from, a category a level

    @classmethod
    def of(cls, codes: Codes, values: Sequence[object], dtype: Any = None) -> Self:
        """Label the values that `codes` points into. Those that print alike are one level."""
        labels = [label(value) for value in values]
        levels = list(dict.fromkeys(labels))
        numeric = all(isinstance(v, numbers.Real) and not isinstance(v, bool) for v in values)
        if len(levels) < len(labels):
            codes, dtype = cls(codes, labels).recode(levels), None
        return cls(codes, levels, numeric, dtype)

    @classmethod
    def of_numbers(cls, values: Floats, logical: bool = False) -> Self:
        distinct, codes = np.unique(values, return_inverse=True)
        codes[np.isnan(values)] = MISSING
        distinct = distinct[~np.isnan(distinct)]
        return cls.of(codes, (distinct.astype(bool) if logical else distinct).tolist())

    def __getitem__(self, rows: Codes) -> Self:
        return replace(self, codes=self.codes[rows])

    def used(self) -> list[str]:
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return [level for level, count in zip(self.levels, counts, strict=True) if count]

    def recode(self, levels: Sequence[str]) -> Codes:
        """Give each value's position in other levels. One that is not there gets len(levels)."""
        known = {level: position for position, level in enumerate(levels)}
        lookup = [known.get(level, len(levels)) for level in self.levels]
        if self.from_numbers and len(levels) in lookup:
            # A level that spells out more than 15 digits matches only those digits.
            by_number = {
                as_number(level): position
                for level, position in known.items()
                if not re.fullmatch(r"-?\d{16,}", level)
            }
            lookup = [
                known.get(level, by_number.get(as_number(level), len(levels)))
                for level in self.levels
            ]
        return np.array([*lookup, MISSING], np.intp)[self.codes]
