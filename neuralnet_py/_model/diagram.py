"""The picture of a network: colour for a weight's sign, width for its size.

Lengths are in points, from the lower left corner of the axes.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._native.core import Floats
from .._support.optional import extra
from .run import Run

with extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgba_array
    from matplotlib.font_manager import FontProperties
    from matplotlib.lines import Line2D
    from matplotlib.textpath import TextToPath

_COLOURS = {"positive": "#0072B2", "negative": "#D55E00"}  # Okabe-Ito: colour-blind safe
_FONT, _NUMBER_FONT, _SMALLEST_FONT = 11.0, 8.0, 6.0
_MOST_NUMBERS = 30
_MEASURE = TextToPath()


class _Names(NamedTuple):
    texts: list[str]
    stride: int
    size: float
    width: float


def figure_size(sizes: Sequence[int]) -> tuple[float, float]:
    """Choose inches enough for the layers and the names."""
    return min(16, 4 + 1.5 * len(sizes)), min(12, max(5.5, 1.2 + 0.2 * max(sizes)))


def draw_network(ax: Axes, run: Run, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    page = ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi
    counts, layers = np.array(run.network.sizes), run.weights
    bottom, radius = 2.8 * _FONT, 0.025 * min(page)
    spacing = max(page[1] - bottom - 3 * radius, _FONT) / counts
    radii = np.minimum(radius, 0.38 * spacing)
    y = [bottom + gap * (n - 0.5 - np.arange(n)) for n, gap in zip(counts, spacing, strict=True)]
    bias_y = page[1] - 1.5 * radius

    left = _fit_names(inputs, spacing[0], 0.32 * page[0])
    right = _fit_names(outputs, spacing[-1], 0.22 * page[0])
    ends = left.width + radius + _FONT, page[0] - right.width - radius - _FONT
    shares = np.cumsum([0] + [layer.size**0.2 for layer in layers])  # more lines, more room
    x = np.interp(shares, (0, shares[-1]), ends)

    largest = np.abs(run.flat_weights[np.isfinite(run.flat_weights)]).max(initial=0)
    for i, layer in enumerate(layers):
        _draw_layer(ax, layer, x[i : i + 2], np.append(bias_y, y[i]), y[i + 1], largest, radius)
    units = np.repeat(x, counts), np.concatenate(y), np.repeat(4 * radii**2, counts), "white"
    biases = x[:-1], np.full(len(layers), bias_y), 4 * radius**2, "0.92"
    for circles in (units, biases):
        ax.scatter(*circles, edgecolors="black", linewidths=0.8, zorder=3)
    for column in x[:-1]:
        ax.text(column, bias_y, "1", size=min(_FONT, 1.3 * radius), ha="center", va="center")
    _write_names(ax, left, x[0] - radii[0] - 4, y[0], "right")
    _write_names(ax, right, x[-1] + radii[-1] + 4, y[-1], "left")

    keys = [Line2D([], [], color=colour, linewidth=2.5) for colour in (*_COLOURS.values(), "none")]
    ax.legend(
        keys,
        [*_COLOURS, f"widest: {largest:.3g}"],
        title=f"Error {run.error:.6g} after {run.steps} steps",
        loc="lower center",
        ncols=3,
        frameon=False,
        borderaxespad=0,
        fontsize=9,
        title_fontsize=9,
    )
    ax.set(xlim=(0, page[0]), ylim=(0, page[1]))


def _width(text: str, size: float) -> float:
    return _MEASURE.get_text_width_height_descent(text, FontProperties(size=size), False)[0]


def _fit_names(names: Sequence[str], spacing: float, room: float) -> _Names:
    """Shrink the type first, then skip names that would collide and shorten long ones."""
    size = min(_FONT, max(_SMALLEST_FONT, 0.85 * spacing))
    stride = math.ceil(size / spacing)
    widths = [max(_width(name, _FONT) / _FONT, 0.1) for name in names[::stride]]
    size = min(size, max(_SMALLEST_FONT + 1, math.floor(room / max(widths))))
    texts = []
    for name, width in zip(names[::stride], widths, strict=True):
        half = max(int(len(name) * room / (width * size)) // 2 - 1, 1)
        texts.append(name if width * size <= room else f"{name[:half]}…{name[-half:]}")
    return _Names(texts, stride, size, max(_width(text, size) for text in texts))


def _write_names(ax: Axes, names: _Names, x: float, heights: Floats, side: str) -> None:
    for text, y in zip(names.texts, heights[:: names.stride], strict=True):
        ax.text(x, y, text, size=names.size, ha=side, va="center", parse_math=False)


def _draw_layer(
    ax: Axes, layer: Floats, x: Floats, from_y: Floats, to_y: Floats, largest: float, radius: float
) -> None:
    sources, targets = np.nonzero(np.isfinite(layer) & (layer != 0))
    order = np.argsort(np.abs(layer[sources, targets]))  # the largest lie on top
    sources, targets = sources[order], targets[order]
    weights = layer[sources, targets]
    if not len(weights):
        return
    lines = np.empty((len(weights), 2, 2))
    lines[:, :, 0], lines[:, 0, 1], lines[:, 1, 1] = x, from_y[sources], to_y[targets]
    colours = to_rgba_array(list(_COLOURS.values()))[(weights < 0).astype(int)]
    if len(weights) <= _MOST_NUMBERS:
        _write_numbers(ax, lines, weights, colours, radius)
    # The more lines there are, the thinner they are, and the more the small ones fade.
    room, size = min(1, math.sqrt(40 / len(weights))), np.abs(weights) / largest
    colours[:, 3] = np.minimum(0.95, 0.02 + 0.7 * room**2 + size ** (1 / math.sqrt(room)))
    widths = 0.3 + 3 * math.sqrt(room) * size**0.75
    ax.add_collection(LineCollection(list(lines), colors=colours, linewidths=widths))


def _write_numbers(
    ax: Axes, lines: Floats, weights: Floats, colours: Floats, radius: float
) -> None:
    """Write them where on their lines they stand furthest apart, if all can then be read."""
    texts = [f"{weight:.3g}" for weight in weights]
    box = np.array([max(_width(text, _NUMBER_FONT) for text in texts), 1.4 * _NUMBER_FONT])
    spans = lines[:, 1] - lines[:, 0]

    def clearance(share: float) -> float:
        if min(share, 1 - share) * spans[0, 0] <= radius + box[0] / 2:
            return 0
        gaps = np.diff(np.sort(lines[:, 0, 1] + share * spans[:, 1])) / box[1]
        return float(gaps.min(initial=2)) - abs(share - 0.4) / 100

    share = max(np.linspace(0.14, 0.86, 37), key=clearance)
    if clearance(share) < 1:
        return
    style = {"size": _NUMBER_FONT, "ha": "center", "va": "center"}
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
    for (x, y), text, colour in zip(lines[:, 0] + share * spans, texts, colours, strict=True):
        ax.text(x, y, text, style, color=tuple(colour), bbox=backing)
