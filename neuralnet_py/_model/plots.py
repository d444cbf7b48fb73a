"""Pictures of a fit."""

import itertools
from collections.abc import Sequence

import numpy as np

from .._native.core import Floats
from .._support import arguments
from .._support.optional import extra
from .model import Model, Rep
from .run import Run

with extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D

_POSITIVE, _NEGATIVE = "#2166ac", "#d6604d"
_MOST_WEIGHTS_WRITTEN = 40
_MOST_NAMES_WRITTEN = 25
_MOST_RUNS_IN_COLOUR = 10


def _axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise arguments.wrong_type("ax", "matplotlib axes", ax)
    return ax


def plot_network(fit: Model, run: Run, ax: Axes | None) -> Axes:
    sizes = run.network.sizes
    ax = _axes(ax, (min(16, 3 + 2 * len(sizes)), min(12, max(5, 0.3 * max(sizes)))))
    units = [
        np.column_stack([np.full(count, layer), 1 - (np.arange(count) + 0.5) / count])
        for layer, count in enumerate(sizes)
    ]
    biases = np.array([(layer + 0.6, 1.1) for layer in range(len(sizes) - 1)])
    _draw_weights(ax, run, units, biases)
    for points in units:
        area = min(500, 20000 / len(points) ** 1.5)
        ax.scatter(points[:, 0], points[:, 1], area, "white", edgecolors="black", zorder=3)
    ax.scatter(biases[:, 0], biases[:, 1], 250, "0.9", edgecolors="black", zorder=3)
    for x, y in biases:
        ax.text(x, y, "1", ha="center", va="center", zorder=4)
    for names, points, side in ((fit.input_names, units[0], -1), (fit.output_names, units[-1], 1)):
        stride = -(-len(names) // _MOST_NAMES_WRITTEN)
        for name, (x, y) in zip(names[::stride], points[::stride], strict=True):
            ax.annotate(
                name,
                (x, y),
                (16 * side, 0),
                textcoords="offset points",
                ha="right" if side < 0 else "left",
                va="center",
                parse_math=False,
            )
    signs = [Line2D([], [], color=colour) for colour in (_POSITIVE, _NEGATIVE)]
    ax.legend(signs, ["positive", "negative"], loc="lower center", ncols=2, frameon=False)
    ax.set(xlim=(-0.15, len(sizes) - 0.85), ylim=(-0.1, 1.18))
    ax.set_title(f"Error {run.error:.6g} after {run.steps} steps")
    ax.set_axis_off()
    return ax


def _draw_weights(ax: Axes, run: Run, units: Sequence[Floats], biases: Floats) -> None:
    layers = []
    for (sources, targets), bias in zip(itertools.pairwise(units), biases, strict=True):
        ends = np.broadcast_arrays(np.vstack([bias, sources])[None], targets[:, None])
        layers.append(np.stack(ends, axis=2).reshape(-1, 2, 2))
    drawn = np.isfinite(run.flat_weights) & (run.flat_weights != 0)
    segments, weights = np.concatenate(layers)[drawn], run.flat_weights[drawn]
    colours = np.where(weights > 0, _POSITIVE, _NEGATIVE).tolist()
    # The square root keeps small weights visible beside a huge one.
    widths = 0.2 + 2.5 * np.sqrt(np.abs(weights) / np.abs(weights).max(initial=0))
    written = len(weights) <= _MOST_WEIGHTS_WRITTEN
    style = {"colors": colours, "linewidths": widths * (1 if written else 0.5), "alpha": 0.8}
    ax.add_collection(LineCollection(list(segments), **style))
    if written:
        for (start, end), weight in zip(segments, weights, strict=True):
            x, y = start + 0.22 * (end - start)
            box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 0.8}
            ax.text(x, y, f"{weight:.3g}", size=7, ha="center", va="center", bbox=box)


def plot_trace(runs: Sequence[Run], ax: Axes | None) -> Axes:
    traces = [trace for run in runs if (trace := run.trace) is not None]
    if not traces:
        raise ValueError("This fit has no trace. Train it with trace=True.")
    ax = _axes(ax)
    for position, trace in enumerate(traces):
        colour = f"C{position}" if len(traces) <= _MOST_RUNS_IN_COLOUR else "C0"
        ax.plot(trace["step"], trace["error"], color=colour, linewidth=2, zorder=3)
        ax.plot(trace["step"], trace["reached_threshold"], color=colour, linewidth=0.6, alpha=0.35)
    keys = [Line2D([], [], color="black", linewidth=2), Line2D([], [], color="0.6", linewidth=0.6)]
    ax.legend(keys, ["error", "largest |gradient|"], loc="upper right")
    ax.set(xlabel="Step", yscale="log")
    return ax


def plot_generalized_weights(
    fit: Model, covariate: str | int, response: str | int, rep: Rep, ax: Axes | None
) -> Axes:
    inputs, outputs = fit.input_names, fit.output_names
    column = _position("covariate", covariate, inputs)
    output = _position("response", response, outputs)
    values = fit.generalized_weights(rep).to_numpy()[:, output * len(inputs) + column]
    finite = np.isfinite(values)  # an output of exactly 0 or 1 has no log-odds
    ax = _axes(ax)
    ax.axhline(0, color="0.8", linewidth=1, zorder=0)
    ax.scatter(fit.covariate[finite, column], values[finite], 14, alpha=0.7)
    left_out = "" if finite.all() else f" ({np.sum(~finite)} saturated rows left out)"
    ax.set_title(f"Response: {outputs[output]}{left_out}", parse_math=False)
    ax.set_xlabel(inputs[column], parse_math=False)
    ax.set_ylabel("Generalized weight")
    return ax


def _position(argument: str, value: str | int, names: list[str]) -> int:
    if isinstance(value, str):
        return names.index(arguments.choice(argument, value, names))
    return arguments.whole(argument, value, 0, len(names) - 1)
