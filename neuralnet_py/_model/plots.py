"""Pictures of a fit."""

from collections.abc import Sequence

import numpy as np

from .._support import arguments
from .._support.optional import extra
from . import diagram
from .model import Model, Rep
from .run import Run

with extra("plot"):
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_MOST_RUNS_IN_COLOUR = 10


def _axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise arguments.wrong_type("ax", "matplotlib axes", ax)
    return ax


def plot_network(fit: Model, run: Run, ax: Axes | None) -> Axes:
    ax = _axes(ax, diagram.figure_size(run.network.sizes))
    ax.set_axis_off()
    figure = ax.figure.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)  # the picture is fitted to the room that the axes end up with
    diagram.draw_network(ax, run, fit.input_names, fit.output_names)
    return ax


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
    predicted = fit.network.predict(fit.run(rep).flat_weights, fit.covariate)[-1][:, output]
    kind = fit.network.output_act_fct
    # A generalized weight is the slope of the output's log-odds, which only a probability has.
    is_probability = kind in ("logistic", "softmax") or (
        not isinstance(kind, str) and ((predicted >= 0) & (predicted <= 1)).all()
    )
    finite = np.isfinite(values)  # an output of exactly 0 or 1 has no log-odds
    slopes = values[finite] * (1 if is_probability else (predicted * (1 - predicted))[finite])
    ax = _axes(ax)
    ax.axhline(0, color="0.8", linewidth=1, zorder=0)
    ax.scatter(fit.covariate[finite, column], slopes, 14, alpha=0.7)
    left_out = "" if finite.all() else f" ({np.sum(~finite)} saturated rows left out)"
    ax.set_title(f"Response: {outputs[output]}{left_out}", parse_math=False)
    ax.set_xlabel(inputs[column], parse_math=False)
    ax.set_ylabel("Generalized weight" if is_probability else "Slope of the output")
    return ax


def _position(argument: str, value: str | int, names: list[str]) -> int:
    if isinstance(value, str):
        return names.index(arguments.choice(argument, value, names))
    return arguments.whole(argument, value, 0, len(names) - 1)
