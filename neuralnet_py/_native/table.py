"""Matrices as the core reads them."""

from collections.abc import Sequence

import numpy as np

from .._cffi import ffi, lib
from .core import Floats, Pointer, pointer

# A matrix, or its columns where joining them would be a needless copy.
Matrix = Floats | Sequence[Floats]

_COLUMNS = ffi.typeof("const double *[]")


def set_table(target: Pointer, matrix: Matrix) -> object:
    """Fill in an `nn_table`. What is returned must live as long as it does."""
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
    table, position = ffi.new("nn_table *"), ffi.new("size_t[2]")
    _alive = set_table(table, matrix)
    found = lib.nn_find_non_finite(table[0], *matrix.shape, position, position + 1)
    return (position[0], position[1]) if found else None
