"""How data becomes a network's inputs, and how its outputs become classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ._core import Floats
from ._data import SECONDS_A_DAY, Data, Kind, Values
from ._labels import MISSING, Labels
from ._table import Matrix
from ._trees import Column, Evaluator, Factor, Tree

if TYPE_CHECKING:
    import pandas as pd

_KIND_NAMES = {
    "number": "numbers",
    "logical": "logicals",
    "date": "dates",
    "datetime": "times",
    "category": "labels",
}


@dataclass(frozen=True, eq=False)
class Coding:
    names: tuple[str, ...]  # of the inputs
    inputs: tuple[Tree, ...]
    columns: dict[str, Kind]  # those that the inputs read; a logical one counts as a number
    factors: dict[str, Factor] = field(default_factory=dict)

    @classmethod
    def plain(cls, names: Sequence[str]) -> Self:
        """Take each input from the numeric column of its name."""
        return cls(tuple(names), tuple(map(Column, names)), dict.fromkeys(names, "number"))

    @cached_property
    def _is_plain(self) -> bool:
        return self.inputs == tuple(map(Column, self.columns)) and all(
            kind == "number" for kind in self.columns.values()
        )

    def apply(self, newdata: object) -> Matrix:
        """Give the inputs for new data, without copying what is right as it is."""
        width = len(self.columns)
        data = Data("newdata", self._as_rows(newdata))
        if data.frame is None or not any(name in data for name in self.columns):
            if data.width != width:
                expected = ", ".join(map(repr, list(self.columns)[:10])) + ", ..." * (width > 10)
                raise ValueError(
                    f"'newdata' has {data.width} columns, and none is named as a predictor. "
                    f"The model needs {width}: {expected}."
                )
            if self._is_plain and data.matrix is not None and data.matrix.dtype.kind in "fiub":
                return np.asarray(data.matrix, np.float64)
            positions: Sequence[int] = range(width)
        else:
            positions = data.locate(list(self.columns))
        columns = {
            name: _conform(name, data.read(position), kind)
            for (name, kind), position in zip(self.columns.items(), positions, strict=True)
        }
        evaluator = Evaluator(columns, self.factors, data.rows)
        return [evaluator.numbers(tree) for tree in self.inputs]

    def _as_rows(self, newdata: Any) -> Any:
        """A vector is one row, unless the model reads one column."""
        if len(self.columns) == 1:
            named = getattr(newdata, "ndim", 0) == 1 and hasattr(newdata, "to_frame")
            if named and next(iter(self.columns)) in newdata.index:
                return newdata.to_frame().T
            return [newdata] if np.isscalar(newdata) else newdata
        if isinstance(newdata, (list, tuple)):
            return [newdata] if newdata and np.isscalar(newdata[0]) else newdata
        if getattr(newdata, "ndim", 0) != 1 or newdata.dtype.kind == "V":
            return newdata
        return newdata.to_frame().T if hasattr(newdata, "to_frame") else newdata[None, :]


def _conform(name: str, values: Values, kind: Kind) -> Floats | Labels:
    """Read a new column as training read the one of its name."""
    found, content = values
    if found == kind or (found, kind) == ("logical", "number"):
        return content
    if isinstance(content, Labels):
        if kind == "number" and content.from_numbers:
            return np.array([*map(float, content.levels), np.nan])[content.codes]
    elif kind == "category" and found in ("number", "logical"):
        return Labels.of_numbers(content, found == "logical")
    elif (found, kind) == ("date", "datetime"):
        return content * SECONDS_A_DAY
    elif (found, kind) == ("datetime", "date"):
        return content / SECONDS_A_DAY
    elif np.isnan(content).all():
        return content
    raise TypeError(
        f"Column {name!r} of 'newdata' holds {_KIND_NAMES[found]}, but the model was trained on "
        f"{_KIND_NAMES[kind]} there."
    )


@dataclass(frozen=True)
class Response:
    names: tuple[str, ...]  # of the outputs
    kind: Literal["text", "number", "logical"] | None = None  # of the classes, if there are any
    levels: tuple[str, ...] = ()  # the classes in the response's own order

    def probabilities(self, outputs: Floats) -> Floats:
        clipped = np.clip(outputs, 0, 1)
        if len(self.names) == 1:
            return clipped
        clipped[(clipped == 0).all(axis=1)] = 1
        return clipped / clipped.sum(axis=1, keepdims=True)

    def classes(self, outputs: Floats) -> "pd.Categorical":
        import pandas as pd

        categories: Sequence[object]
        if len(self.names) == 1 and self.kind in (None, "logical"):
            codes = (outputs[:, 0] > 0.5).astype(np.intp)
            categories = [False, True] if self.kind else [0, 1]
        else:
            levels = self.levels or tuple(dict.fromkeys(self.names))
            codes = Labels(outputs.argmax(axis=1), list(self.names)).recode(levels)
            categories = pd.to_numeric(list(levels)) if self.kind == "number" else levels
        codes[np.isnan(outputs).any(axis=1)] = MISSING
        return pd.Categorical.from_codes(codes, categories)
