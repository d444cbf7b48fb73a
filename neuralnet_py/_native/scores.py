"""The core's statistics for comparing algorithms."""

import numpy as np
from numpy.typing import ArrayLike

from .._cffi import ffi, lib
from .core import Floats, Pointer, pointer
from .table import set_table


def _doubles(values: ArrayLike) -> Pointer:
    return pointer(np.array(values, np.float64, order="F"))


def share_of_ascents(steps: Floats, errors: Floats, rejections: Floats) -> float:
    return float(lib.nn_share_of_ascents(*map(_doubles, (steps, errors, rejections)), len(steps)))


def are_classes(targets: Floats) -> bool:
    table = ffi.new("nn_table *")
    _alive = set_table(table, targets)
    return bool(lib.nn_rows_name_classes(table[0], *targets.shape))


def percent_correct(outputs: Floats, targets: Floats) -> float:
    rows, columns = targets.shape
    table, shares = ffi.new("nn_table *"), ffi.new("double[]", rows * max(columns, 2))
    _alive = set_table(table, outputs)
    lib.nn_class_shares(table[0], rows, columns, shares)
    return float(lib.nn_percent_correct(shares, _doubles(targets), rows, columns))


def root_mean_square_error(outputs: Floats, targets: Floats) -> float:
    return float(lib.nn_root_mean_square_error(_doubles(outputs), _doubles(targets), targets.size))


def compare_pairs(baseline: Floats, scores: Floats, comparisons: int) -> dict[str, object]:
    found = lib.nn_compare_pairs(_doubles(baseline), _doubles(scores), len(scores), comparisons)
    fields = "baseline_higher", "higher", "p_value", "significant"
    return {name: getattr(found, name) for name in fields}
