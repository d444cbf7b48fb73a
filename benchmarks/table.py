"""Prints Markdown tables a row at a time, as the results come in."""

from collections.abc import Sequence
from statistics import geometric_mean


class Table:
    def __init__(self, title: str, *columns: str) -> None:
        self._widths = [max(len(column), 7) for column in columns]
        self._widths[0] = max(self._widths[0], 22)
        print(f"\n### {title}\n")
        self.row(*columns)
        print("|" + "|".join("-" * (width + 2) for width in self._widths) + "|")

    def row(self, *cells: object) -> None:
        padded = [*cells, *[""] * (len(self._widths) - len(cells))]
        texts = (f" {cell!s:<{width}} " for cell, width in zip(padded, self._widths, strict=True))
        print("|" + "|".join(texts) + "|", flush=True)


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}×" if ratio < 3 else f"{ratio:.1f}×"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def mean_and_worst(ratios: Sequence[float]) -> str:
    return f"{times(geometric_mean(ratios))} (worst {times(min(ratios))})" if ratios else ""
