"""The rows to train on: their weights, their order, and what is missing in them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._native.core import Floats
from ..._native.table import first_non_finite
from ..data import Data, Flags
from ..labels import Labels
from .compiler import Compiler


def check_paired(first: Data, second: Data) -> None:
    """Pairing by position and by label may give different fits, and either may be meant."""
    names = f"'{first.argument}'", f"'{second.argument}'"
    if first.rows != second.rows:
        raise ValueError(f"{names[0]} has {first.rows} rows, but {names[1]} has {second.rows}.")
    left, right = first.index, second.index
    if left is None or right is None or left.nlevels != right.nlevels or left.equals(right):
        return
    if left.isin(right).all() and Counter(left) == Counter(right):
        raise ValueError(
            f"{' and '.join(names)} have the same row labels in different orders. Put them in one "
            f"order, or pass {second.argument}.to_numpy() to pair the rows by position."
        )


def read_weights(data: Data, sample_weight: object) -> Floats | None:
    """Read a value for each row, or the column that is named."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, str):
        source, (position,) = data, data.locate([sample_weight])
    else:
        source, position = Data("sample_weight", sample_weight), 0
        check_paired(data, source)
    kind, content, _ = source.read(position)
    if kind not in ("number", "logical") or (source is not data and source.width != 1):
        raise TypeError("'sample_weight' must have one number for each row.")
    assert not isinstance(content, Labels)
    return content.copy()


def matrix_gaps(data: Data) -> Flags:
    """Flag the rows of a numeric array or sparse matrix that have a NaN."""
    if not data.is_sparse:
        return np.asarray(np.isnan(data.matrix).any(axis=1))
    gaps = np.zeros(data.rows, bool)
    gaps[_sparse_rows(data.matrix, np.flatnonzero(np.isnan(data.matrix.data)))] = True
    return gaps


def _sparse_rows(matrix: Any, entries: Any) -> Any:
    return np.searchsorted(matrix.indptr, entries, "right") - 1


def check_finite(matrix: Any, names: Sequence[str], compiler: Compiler) -> None:
    if isinstance(matrix, np.ndarray):
        found = first_non_finite(matrix)
    else:
        entry = first_non_finite(matrix.data[:, None])
        found = entry and (int(_sparse_rows(matrix, entry[0])), matrix.indices[entry[0]])
    if not found:
        return
    row, column = found
    if isinstance(matrix, np.ndarray) and len(matrix) > 1 and np.isnan(matrix[:, column]).all():
        raise all_missing(names[column], compiler)
    raise unusable(names[column], bool(np.isnan(matrix[row, column])), row, compiler)


def all_missing(name: str, compiler: Compiler) -> ValueError:
    return ValueError(
        f"In '{compiler.data.argument}', {name} is missing or NaN in every row, as a constant "
        "column is after scaling. Leave it out."
    )


def unusable(name: str, is_missing: bool, row: int, compiler: Compiler) -> ValueError:
    data = compiler.data
    where = data.describe_row(row if compiler.kept is None else int(compiler.kept[row]))
    return ValueError(
        f"In '{data.argument}', {name} has {'a missing' if is_missing else 'an infinite'} value in "
        f"{where}. Fill in such values, or leave their rows out"
        + (" with na_action='omit'." if is_missing else ".")
    )
