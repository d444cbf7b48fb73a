"""How data becomes a network's inputs, and how its outputs become classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from .._native.classes import best_classes, class_shares
from .._native.core import Floats
from .._native.table import Matrix
from .data import SECONDS_A_DAY, Data, Kind, Values, few_numbers
from .labels import Labels
from .matching import as_rows, match_columns
from .trees import Column, Evaluator, Factor, Tree

if TYPE_CHECKING:
    import pandas as pd

_KIND_NAMES = {
    "number": "numbers",
    "logical": "logicals",
    "date": "dates",
    "datetime": "times with a time zone",
    "naive": "times without a time zone",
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
    def _sources(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @cached_property
    def _is_plain(self) -> bool:
        return self.inputs == tuple(map(Column, self.columns)) and all(
            kind == "number" for kind in self.columns.values()
        )

    def apply(self, newdata: object) -> Matrix:
        """Give the inputs for new data, without copying what is right as it is."""
        if getattr(newdata, "ndim", 0) != 2:
            newdata = as_rows(newdata, self._sources)
        if self._is_plain and (matrix := self._shortcut(newdata)) is not None:
            return matrix
        data = Data("newdata", newdata)
        positions = match_columns(data, self._sources)
        if self._is_plain and data.holds_numbers:
            return data.matrix.astype(np.float64, copy=False)  # type: ignore[no-any-return]
        data.gather(positions)
        columns = {
            name: _conform(name, data.read(position), kind)
            for (name, kind), position in zip(self.columns.items(), positions, strict=True)
        }
        evaluator = Evaluator(columns, self.factors, data.rows)
        return [evaluator.numbers(tree) for tree in self.inputs]

    def _shortcut(self, newdata: Any) -> Floats | None:
        """On a few rows, reading column by column would take far longer than the network."""
        if type(newdata) is np.ndarray:
            fits = newdata.shape[1:] == (len(self.inputs),) and newdata.dtype == np.float64
            return newdata if fits else None
        return few_numbers(newdata, self.columns)


def _conform(name: str, values: Values, kind: Kind) -> Values:
    """Read a new column as training read the one of its name."""
    found, content, exact = values
    if found == kind or (found, kind) == ("logical", "number"):
        return values
    if isinstance(content, Labels):
        if kind == "number" and (content.from_numbers or not content.levels):
            doubles = np.array([*map(float, content.levels), np.nan])[content.codes]
            return Values(kind, doubles, content)
    elif kind == "category" and found in ("number", "logical"):
        return Values(kind, exact or Labels.of_numbers(content, found == "logical"))
    elif (found, kind) == ("date", "naive"):
        return Values(kind, content * SECONDS_A_DAY)
    elif (found, kind) == ("naive", "date"):
        return Values(kind, content / SECONDS_A_DAY)
    elif np.isnan(content).all():
        return values
    raise TypeError(
        f"Column {name!r} of 'newdata' holds {_KIND_NAMES[found]}, but the model was trained on "
        f"{_KIND_NAMES[kind]} there."
    )


@dataclass(frozen=True)
class Response:
    names: tuple[str, ...]  # of the outputs
    kind: Literal["text", "number", "logical"] | None = None  # of the classes, if there are any
    levels: tuple[str, ...] = ()  # the classes in the response's own order
    dtype: Any = None  # a categorical response's own, so that predictions compare with it
    binary: bool = False  # whether the targets were all 0 or 1
    multilabel: bool = False  # whether 0/1 outputs do not exclude each other
    ordered: bool = False  # a model file's word for what `dtype` would tell

    @property
    def categories(self) -> Sequence[object]:
        """The classes that predictions can take. Outputs without classes stand for their own."""
        if self.dtype is not None:
            return list(self.dtype.categories)
        if self.kind is None:
            return self.names if len(self.names) > 1 else (0, 1)
        if self.kind == "number":
            return [int(x) if x.lstrip("-").isdecimal() else float(x) for x in self.levels]
        return (False, True) if self.kind == "logical" else self.levels

    def probabilities(self, outputs: Floats, index: object) -> "pd.DataFrame":
        """Luce's rule: each class's share of the outputs, which are first cut off at 0."""
        import pandas as pd

        shares = outputs.clip(0, 1) if self.multilabel else class_shares(self._scores(outputs))
        return pd.DataFrame(shares, index, list(self.categories))

    def classes(self, outputs: Floats) -> "pd.Categorical":
        import pandas as pd

        codes = best_classes(self._scores(outputs))
        return pd.Categorical.from_codes(
            codes, dtype=self.dtype or pd.CategoricalDtype(self.categories, self.ordered)
        )

    def _scores(self, outputs: Floats) -> Floats:
        """Put the outputs in the order of the classes."""
        if self.kind in (None, "logical") or self.names == self.levels:
            return outputs
        scores = np.full((len(outputs), len(self.levels)), -np.inf)
        scores[:, Labels(np.arange(len(self.names)), list(self.names)).recode(self.levels)] = (
            outputs
        )
        return scores
