"""Which column of new data is which."""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._support.arguments import listing
from .data import Data


def match_columns(data: Data, wanted: Sequence[str]) -> Sequence[int]:
    """Go by name if every column is there, and else by position, where the names allow that."""
    if data.frame is not None and all(name in data for name in wanted):
        return data.locate(wanted)
    if data.width == len(wanted) and (data.frame is None or _may_go_by_position(data, wanted)):
        return range(data.width)
    if data.frame is None:
        raise ValueError(
            f"'newdata' has {data.width} columns without names. "
            f"The model needs {len(wanted)}: {listing(wanted)}."
        )
    raise ValueError(
        f"'newdata' has no column {listing([name for name in wanted if name not in data])}. "
        f"The model reads {listing(wanted)}, and 'newdata' has {listing(data.names)}."
    )


def _may_go_by_position(data: Data, wanted: Sequence[str]) -> bool:
    others = {
        name.upper()
        for at, name in enumerate(data.names)
        if name not in (wanted[at], "", str(at), f"V{at + 1}", f"X{at + 1}", f"column_{at}")
    }
    # A model that was trained on an array has no names that could be contradicted.
    is_nameless = all(name in (str(at), f"V{at + 1}") for at, name in enumerate(wanted))
    return not others or (is_nameless and others.isdisjoint(wanted))


def as_rows(newdata: Any, wanted: Sequence[str]) -> Any:
    """A vector is one row, unless it is the one column that the model reads."""
    is_row = len(wanted) > 1
    if hasattr(newdata, "_asdict"):
        return newdata._asdict()
    if isinstance(newdata, (list, tuple)):
        is_vector = newdata and (newdata[0] is None or np.isscalar(newdata[0]))
        return [newdata] if is_row and is_vector else newdata
    if hasattr(newdata, "iloc"):  # a series
        labels = newdata.index
        if not is_row and wanted[0] not in labels:
            return newdata
        if labels.is_unique:
            return dict(zip(labels.tolist(), newdata.tolist(), strict=True))
        return newdata.to_frame().T
    if getattr(newdata, "ndim", 0) == 1 and hasattr(newdata, "reshape"):
        return newdata.reshape(1, -1) if is_row and not newdata.dtype.names else newdata
    return [newdata] if isinstance(newdata, (numbers.Real, str)) else newdata
