"""Reading the columns of users' data frames and arrays."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native.core import Floats
from .._support.arguments import listing, wrong_type
from .labels import LONG, MISSING, Codes, Labels

Kind = Literal["number", "logical", "date", "datetime", "naive", "category"]
Flags = NDArray[np.bool_]
SECONDS_A_DAY = 86400

_FEW_CELLS = 1000
# pandas takes as long to give one column as to copy about this many numbers.
_SHORT_COLUMN = 10_000
_FEWEST_GATHERED = 3
_PLAIN_NUMBERS = {float, int, bool, np.float64, np.int64}
_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}


class Values(NamedTuple):
    kind: Kind
    content: Floats | Labels  # logicals are 0 and 1, dates days, and times seconds
    exact: Labels | None = None  # of whole numbers that are too long for a double

    def on(self, rows: Codes) -> "Values":
        return Values(self.kind, self.content[rows], self.exact and self.exact[rows])

    def gaps(self) -> Flags:
        content = self.content
        return content.codes == MISSING if isinstance(content, Labels) else np.isnan(content)

    def clear(self, row: int) -> None:
        if isinstance(self.content, Labels):
            self.content.codes[row] = MISSING
        else:
            self.content[row] = np.nan


class Data:
    """The value of one argument, as columns. An array's are named V1, V2, ... as in R."""

    def __init__(self, argument: str, data: Any, prefix: str = "V") -> None:
        self.argument = argument
        self.frame, self.matrix = _frame_or_matrix(argument, data)
        self.rows, self.width = (self.frame if self.matrix is None else self.matrix).shape
        self._prefix = prefix
        self._gathered: dict[int, NDArray[Any]] = {}

    @property
    def holds_numbers(self) -> bool:
        """Whether this is a numeric array or sparse matrix, which needs no coding."""
        return self.matrix is not None and self.matrix.dtype.kind in "fiub"

    @property
    def is_sparse(self) -> bool:
        return hasattr(self.matrix, "indptr")

    @property
    def index(self) -> Any:
        return None if self.frame is None else self.frame.index

    @cached_property
    def names(self) -> tuple[str, ...]:
        if self.frame is None:
            return tuple(f"{self._prefix}{j + 1}" for j in range(self.width))
        return tuple(map(str, self.frame.columns.tolist()))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.names)

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def locate(self, wanted: Sequence[str]) -> list[int]:
        positions = self._positions
        for name in wanted if len(positions) < self.width else ():
            if (count := self._counts[name]) > 1:
                raise ValueError(f"'{self.argument}' has {count} columns named {name!r}.")
        if missing := [name for name in wanted if name not in positions]:
            raise ValueError(
                f"'{self.argument}' has no column {listing(missing)}. It has {listing(self.names)}."
            )
        return [positions[name] for name in wanted]

    def gather(self, positions: Sequence[int]) -> None:
        """Take a frame's short numeric columns out together, since they are about to be read."""
        if self.frame is None or self.rows > _SHORT_COLUMN or len(positions) < _FEWEST_GATHERED:
            return
        types, groups = self.frame.dtypes.tolist(), defaultdict(list)
        for position in sorted(positions):
            if isinstance(types[position], np.dtype) and types[position].kind in "fiub":
                groups[types[position]].append(position)
        for group in groups.values():
            if len(group) >= _FEWEST_GATHERED:
                self._gathered.update(zip(group, _matrix_of(self.frame, group).T, strict=True))

    def read(self, position: int) -> Values:
        if position in self._gathered:
            column = self._gathered.pop(position)
        elif self.is_sparse:
            column = self.matrix[:, [position]].toarray()[:, 0]
        elif self.matrix is not None:
            column = self.matrix[:, position]
        else:
            column = self.frame.iloc[:, position].array
            if type(column).__name__ == "NumpyExtensionArray":
                column = np.asarray(column)
        if isinstance(column, np.ndarray) and column.dtype.kind in "fiub":
            return _numbers(column, column.astype(np.float64, copy=False), column.dtype.kind)
        return _read_with_pandas(column, f"Column {self.names[position]!r} of '{self.argument}'")

    def describe_row(self, row: int) -> str:
        name = row if self.frame is None else self.frame.index[row : row + 1].tolist()[0]
        return f"row {row}" if repr(name) == str(row) else f"row {row} (index {name!r})"


def is_frame(data: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame)


def _matrix_of(frame: Any, ascending: Sequence[int]) -> Any:
    """Copy nothing where the columns lie side by side already."""
    if len(ascending) < frame.shape[1]:
        run = slice(ascending[0], ascending[-1] + 1)
        frame = frame.iloc[:, run if run.stop - run.start == len(ascending) else ascending]
    return frame.to_numpy()


def few_numbers(data: Any, wanted: Collection[str]) -> Floats | None:
    """Take the named columns of one row or a small frame at once, if they are plainly numbers."""
    if type(data) is dict:
        row = [data.get(name) for name in wanted]
        return np.array([row], np.float64) if set(map(type, row)) <= _PLAIN_NUMBERS else None
    if not is_frame(data) or math.prod(data.shape) > _FEW_CELLS:
        return None
    names = data.columns.tolist()
    positions = {name: position for position, name in enumerate(names)}
    if len(positions) < len(names) or not all(map(positions.__contains__, wanted)):
        return None
    cells = data.to_numpy().take([positions[name] for name in wanted], axis=1)
    kind = cells.dtype.kind
    if kind in "fiub" or (kind == "O" and set(map(type, cells.flat)) <= _PLAIN_NUMBERS):
        return np.asarray(cells, np.float64)
    return None


def _frame_or_matrix(argument: str, data: Any) -> tuple[Any, Any]:
    if is_frame(data):
        return data, None
    if hasattr(data, "tocsr"):
        return None, _compressed_rows(argument, data)
    if type(data) is not np.ndarray or data.dtype.names:
        converted = _convert(argument, data)
        if not isinstance(converted, np.ndarray):
            return converted, None
        data = converted
    if data.ndim not in (1, 2):
        raise wrong_type(argument, "a data frame, or an array of one or two dimensions", data)
    return None, data if data.ndim == 2 else data[:, None]


def _compressed_rows(argument: str, data: Any) -> Any:
    """Give a sparse matrix as the core reads it, sharing the user's memory if it is so already."""
    from scipy.sparse import csr_array

    if data.dtype.kind not in "fiub":
        raise wrong_type(argument, "real numbers", data)
    matrix = csr_array(data if data.ndim == 2 else data.reshape(-1, 1), dtype=np.float64)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def _by_name(row: Any) -> Any:
    """Give a named tuple or a series as a mapping, and anything else as it is."""
    if hasattr(row, "_asdict"):
        return row._asdict()
    return row.to_dict() if hasattr(row, "iloc") and row.index.is_unique else row


def _convert(argument: str, data: Any) -> Any:
    """Turn whatever else holds a table into a plain array or a pandas frame."""
    if isinstance(data, (list, tuple)) and data and _by_name(data[0]) is not data[0]:
        data = [*map(_by_name, data)]
    if hasattr(data, "to_pandas"):  # Polars and Arrow
        data = data.to_pandas()
    try:
        if isinstance(data, (list, tuple)) and not any(isinstance(r, Mapping) for r in data[:1]):
            array = np.asarray(data)
            # NumPy would turn the numbers beside a string into strings.
            return np.array(data, object) if array.dtype.kind == "U" else array
        import pandas as pd

        if isinstance(data, Mapping) and all(map(pd.api.types.is_scalar, data.values())):
            data = [data]
        frame = pd.DataFrame(dict(data) if isinstance(data, Mapping) else data)
    except (ValueError, TypeError) as error:
        raise TypeError(f"'{argument}' is not a data frame or an array: {error}") from None
    if data is None:
        raise wrong_type(argument, "a data frame or an array", data)
    return frame


def _numbers(column: Any, doubles: Floats, kind: str) -> Values:
    """`kind` is NumPy's letter for the column's own type."""
    if kind in "iu" and (abs(doubles) >= LONG).any():
        import pandas as pd

        codes, distinct = pd.factorize(column, sort=True)
        return Values("number", doubles, Labels.of(codes, distinct.tolist()))
    return Values("logical" if kind == "b" else "number", doubles)


def _read_with_pandas(column: Any, name: str) -> Values:
    import pandas as pd

    if isinstance(column.dtype, pd.ArrowDtype) and hasattr(column.dtype.pyarrow_dtype, "ordered"):
        column = column.__arrow_array__().to_pandas().array  # a dictionary is Arrow's categorical
    if isinstance(column, pd.Categorical):
        codes = column.codes.astype(np.intp)
        return Values("category", Labels.of(codes, column.categories.tolist(), column.dtype))
    series = pd.Series(column, copy=False)
    found = {"f": "floating", "i": "integer", "u": "integer", "b": "boolean", "M": "datetime"}.get(
        series.dtype.kind
    ) or pd.api.types.infer_dtype(series.dropna() if series.dtype == object else series)
    if found in _NUMERIC or found == "boolean":
        return _numbers(series, series.to_numpy(np.float64, na_value=np.nan), found[0])
    if found in ("string", "unicode"):
        codes, distinct = pd.factorize(series)
        labels = Labels(codes, list(map(str, distinct)))
        levels = sorted(labels.levels)
        return Values("category", Labels(labels.recode(levels), levels))
    if found in ("date", "datetime", "datetime64"):
        return _read_times(series)
    if found.startswith("mixed"):
        found = "a mix of " + " and ".join(sorted({type(v).__name__ for v in series.dropna()}))
    raise TypeError(f"{name} holds {found} values. Convert it to numbers, logicals, dates or text.")


def _read_times(series: Any) -> Values:
    """pandas has no type for dates, so times that are all naive midnights count as dates."""
    import pandas as pd

    times = pd.DatetimeIndex(pd.to_datetime(series.astype(object) if _is_arrow(series) else series))
    naive = times.tz is None
    stamps = (times if naive else times.tz_convert(None)).to_numpy()
    whole = stamps.astype("datetime64[s]")
    second = np.timedelta64(1, "s")
    seconds = (whole - np.datetime64(0, "s")) / second + (stamps - whole) / second
    if naive and not (seconds % SECONDS_A_DAY > 0).any():
        return Values("date", seconds / SECONDS_A_DAY)
    return Values("naive" if naive else "datetime", seconds)


def _is_arrow(series: Any) -> bool:
    return hasattr(series.dtype, "pyarrow_dtype")
