"""Matrices as the core reads them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from .core import Floats, Pointer, pointer

# A matrix, or its columns where joining them would be a needless copy. A SciPy `csr_array` of
# doubles, with sorted indices and no repeats, passes for a matrix.
Matrix = Floats | Sequence[Floats]

_COLUMNS = ffi.typeof("const double *[]")


def row_count(matrix: Any) -> int:
    return int(matrix.shape[0] if hasattr(matrix, "shape") else len(matrix[0]))


def as_table(matrix: Matrix) -> tuple[Pointer, object]:
    """Give an `nn_table`, and what must live as long as it does."""
    table = ffi.new("nn_table *")
    return table[0], set_table(table, matrix)


def set_table(target: Pointer, matrix: Any) -> object:
    """Fill in an `nn_table`. What is returned must live as long as it does."""
    if hasattr(matrix, "indptr"):
        parts = target.values, target.row_starts, target.column_indices = (
            pointer(np.ascontiguousarray(matrix.data)),
            ffi.from_buffer("int64_t[]", np.ascontiguousarray(matrix.indptr, np.int64)),
            ffi.from_buffer("int32_t[]", np.ascontiguousarray(matrix.indices, np.int32)),
        )
        return parts
    if isinstance(matrix, np.ndarray):
        flags = matrix.flags
        if not (flags.aligned and (flags.c_contiguous or flags.f_contiguous)):
            matrix = matrix.copy("F")
        rows, width = matrix.shape
        target.stride, step = (1, rows) if matrix.flags.f_contiguous else (width, 1)
        memory = pointer(matrix)
        columns = ffi.new(_COLUMNS, width)
        lib.point_to_columns(columns, width, memory, step)
    else:
        target.stride = 1
        memory = [pointer(np.require(column, requirements=("C", "A"))) for column in matrix]
        columns = ffi.new(_COLUMNS, memory)
    target.columns = columns
    return columns, memory


def first_non_finite(matrix: Floats) -> tuple[int, int] | None:
    """Find the row and column of the first NaN or infinity, going column by column."""
    (table, _alive), position = as_table(matrix), ffi.new("size_t[2]")
    found = lib.nn_find_non_finite(table, *matrix.shape, position, position + 1)
    return (position[0], position[1]) if found else None
