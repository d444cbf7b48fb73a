"""From outputs to classes. A lone output scores the second of two classes."""

import numpy as np
from numpy.typing import NDArray

from .._cffi import ffi, lib
from .core import Floats, pointer
from .table import as_table


def class_shares(outputs: Floats) -> Floats:
    """Give each class's share of the outputs, which are first cut off at 0."""
    (table, _alive), (rows, columns) = as_table(outputs), outputs.shape
    shares = np.empty((rows, max(columns, 2)), order="F")
    lib.nn_class_shares(table, rows, columns, pointer(shares))
    return shares


def best_classes(outputs: Floats) -> NDArray[np.int32]:
    """Give the position of each row's class, or -1 for a row with NaN."""
    (table, _alive), classes = as_table(outputs), np.empty(len(outputs), np.int32)
    lib.nn_best_classes(table, *outputs.shape, ffi.from_buffer("int32_t[]", classes))
    return classes
