"""Refusing text that would silently become a category for each value.

That is an identifier, or the numbers or dates of a file's column, which one stray "?", a decimal
comma or a unit is enough to make text.
"""

import re
from collections import Counter

import numpy as np

from ..._support.arguments import listing
from ..._support.warnings import warn
from ..labels import Labels, as_number

_MOST_CODES = 10
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{2,4}")
_AROUND_A_NUMBER = re.compile(r" \D+$|[$€£%,.' \xa0]")


def check_predictor_levels(labels: Labels, levels: list[str], name: str) -> None:
    """Digits of one width pass for codes, such as postcodes."""
    _check_spacing(levels, name)
    if not (all(map(str.isdecimal, levels)) and {*map(len, levels)} == {max(3, len(levels[0]))}):
        _check_not_misread(levels, "predictor", name)
    if len(levels) > 20 and (np.bincount(labels.codes) == 1).sum() > len(labels.codes) / 2:
        problem = "has a level of its own in most rows, as an identifier has. Leave it out"
        raise _refusal("predictor", name, problem)


def check_classes(classes: list[str], name: str) -> None:
    _check_spacing(classes, name)
    if not all(map(str.isdecimal, classes)):
        _check_not_misread(classes, "response", name)


def _check_spacing(levels: list[str], name: str) -> None:
    ((trimmed, count),) = Counter(level.strip(" ") for level in levels).most_common(1)
    if count > 1:
        alike = listing([level for level in levels if level.strip(" ") == trimmed])
        warn(f"{name} has levels that differ only in spaces: {alike}. Use .str.strip().")


def _is_number(level: str) -> bool:
    return as_number(_AROUND_A_NUMBER.sub("", level)) is not None


def _check_not_misread(levels: list[str], role: str, name: str) -> None:
    for kind, test in ("dates", _DATE.match), ("numbers", _is_number):
        others = [level for level in levels if not test(level)]
        if len(levels) - len(others) > max(_MOST_CODES, len(levels) / 2):
            example = f"and {others[0]!r}" if others else f"such as {levels[0]!r}"
            raise _refusal(role, name, f"holds {kind} as text, {example}. Convert it to {kind}")


def _refusal(role: str, name: str, problem: str) -> ValueError:
    return ValueError(
        f"The {role} {name} {problem}, or pass a categorical, or write factor({name}) in a formula."
    )
