"""Reads the data files of PROBEN1 (L. Prechelt, Technical Report 21/94, Karlsruhe, 1994)."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEADER_KEYS = (
    "bool_in",
    "real_in",
    "bool_out",
    "real_out",
    "training_examples",
    "validation_examples",
    "test_examples",
)


class DataFileError(ValueError):
    """A data file is missing or damaged."""


@dataclass(frozen=True)
class Dataset:
    """The test set is every row after the training set, as in Bailey's Table 1."""

    train_inputs: NDArray[np.float64]
    train_targets: NDArray[np.float64]
    test_inputs: NDArray[np.float64]
    test_targets: NDArray[np.float64]


def read_proben1(path: str | os.PathLike[str]) -> Dataset:
    """Read a `.dt` file: seven `key=value` lines, then one example a line."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DataFileError(f"{path}: {error.strerror}") from error
    lines = [
        (f"{path}, line {number}", line.strip())
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    ]
    header_lines, example_lines = lines[: len(HEADER_KEYS)], lines[len(HEADER_KEYS) :]
    counts = [_count(*line, key) for line, key in zip(header_lines, HEADER_KEYS, strict=False)]
    end = lines[-1][0] if lines else f"{path}, line 1"
    if not example_lines:
        raise DataFileError(f"{end}: the file ends before its first example")

    bool_in, real_in, bool_out, real_out, training, validation, test = counts
    inputs = bool_in + real_in
    rows = [
        _example(*line, inputs + bool_out + real_out, inputs, bool_out) for line in example_lines
    ]
    promised = training + validation + test
    if len(rows) != promised:
        raise DataFileError(
            f"{end}: the file ends after {len(rows)} examples, but its header promises {promised}"
        )
    train_rows, test_rows = np.split(np.array(rows), [training])
    return Dataset(*np.hsplit(train_rows, [inputs]), *np.hsplit(test_rows, [inputs]))


def _count(place: str, line: str, key: str) -> int:
    name, _, value = (part.strip() for part in line.partition("="))
    if name != key or not value.isdecimal():
        raise DataFileError(f"{place}: expected '{key}=' and a count, found {line[:40]!r}")
    return int(value)


def _example(place: str, line: str, width: int, inputs: int, boolean_outputs: int) -> list[float]:
    values = [_number(place, field) for field in line.split()]
    if len(values) != width:
        raise DataFileError(f"{place}: expected {width} values, found {len(values)}")
    if not set(values[inputs : inputs + boolean_outputs]) <= {0, 1}:
        raise DataFileError(f"{place}: a boolean output is neither 0 nor 1")
    return values


def _number(place: str, field: str) -> float:
    try:
        value = float(field)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise DataFileError(f"{place}: {field[:40]!r} is not a finite number")
    return value
