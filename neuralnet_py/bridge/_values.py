"""Copies values between Python and R bit for bit. Text travels as data, never as R code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._design.data import Data
from .._design.labels import label
from ._session import r_code, rinterface

_NA_INTEGER = np.iinfo(np.int32).min


def as_r(value: object) -> Any:
    """Convert None, a frame, a mapping, or anything that NumPy takes for an array."""
    r = rinterface()
    if value is None:
        return r.NULL
    if isinstance(value, r.Sexp):
        return value
    if isinstance(value, pd.DataFrame):
        return _frame_as_r(value)
    if isinstance(value, Mapping):
        named = r_list(list(value.values()))
        named.names = r.StrSexpVector(list(value))
        return named
    return _array_as_r(np.asarray(value))


def r_list(items: list[Any]) -> Any:
    """Convert each item, giving an R list."""
    return rinterface().ListSexpVector([as_r(item) for item in items])


def _array_as_r(array: NDArray[Any]) -> Any:
    r = rinterface()
    flat = array.ravel(order="F")
    if array.dtype.kind in "OUT":
        gaps = pd.isna(flat)
        vector = r.StrSexpVector([None if gaps[i] else str(item) for i, item in enumerate(flat)])
    elif array.dtype.kind == "b":
        vector = r.BoolSexpVector.from_memoryview(flat.astype(np.intc).data)
    elif array.dtype.kind in "iu" and ((flat > _NA_INTEGER) & (flat < 2**31)).all():
        vector = r.IntSexpVector.from_memoryview(flat.astype(np.intc).data)
    else:
        vector = r.FloatSexpVector.from_memoryview(flat.astype(np.float64).data)
    if array.ndim > 1:
        vector.do_slot_assign("dim", r.IntSexpVector(array.shape))
    return vector


def _column_as_r(column: "pd.Series[Any]") -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = list(map(label, column.cat.categories))
        codes = as_r(column.cat.codes.to_numpy(np.int32))
        return r_code()["factor_from_codes"](codes, as_r(np.array(levels)), column.cat.ordered)
    column = column.infer_objects()
    if column.dtype.kind == "M":
        kind, numbers, _ = Data("data", column.to_frame()).read(0)
        return rinterface().baseenv[".Date" if kind == "date" else ".POSIXct"](as_r(numbers))
    missing = column.isna().to_numpy()
    dtype = {"b": bool, "i": np.int64, "u": np.uint64, "f": np.float64}.get(column.dtype.kind)
    if dtype is None:
        return as_r(column.to_numpy(object))
    vector = as_r(column.to_numpy(dtype, na_value=0) if missing.any() else column.to_numpy(dtype))
    return r_code()["with_na"](vector, as_r(missing)) if missing.any() else vector


def _frame_as_r(frame: pd.DataFrame) -> Any:
    columns = r_list([_column_as_r(column) for _, column in frame.items()])
    names = as_r(np.array([str(name) for name in frame.columns], dtype=object))
    rows = as_r(row_names(frame.index))
    return r_code()["frame_from_columns"](columns, names, len(frame), rows)


def row_names(index: "pd.Index[Any] | None") -> NDArray[Any] | None:
    """R's row names are distinct text; any other index only numbers the rows."""
    if index is None or index.inferred_type != "string" or not index.is_unique:
        return None
    return np.asarray(index, object)


def from_r_value(value: Any) -> Any:
    """Convert NULL to None, a list to a dict or list, text to a list, and numbers to an array."""
    r = rinterface()
    if value.typeof == r.RTYPES.NILSXP:
        return None
    if value.typeof == r.RTYPES.VECSXP:
        items = [from_r_value(item) for item in value]
        return items if value.names is r.NULL else dict(zip(value.names, items, strict=True))
    if value.typeof == r.RTYPES.STRSXP:
        return list(value)
    dtype = bool if value.typeof == r.RTYPES.LGLSXP else np.float64
    return np.array(value, dtype=dtype) if len(value) else np.empty(0, dtype)
