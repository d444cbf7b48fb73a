"""Bailey's Figure 2: Rprop cycles for ever where ARCprop terminates.

The paper only sketches its surface, so this one is ours.
"""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from tqdm import tqdm

from .._native.core import Floats
from .._training.minimize import OptimizeResult, minimize
from .report import Claim, Report
from .training import is_accepted

FREQUENCY, START, STEPMAX = 1387, (0.25, 0.15), 10_000
COLOURS = {"rprop+": "tab:red", "rprop-": "tab:orange", "arcprop": "tab:blue"}
STEPS_DRAWN = 70


def surface(point: Floats) -> tuple[Floats, Floats]:
    """x² + y² + y·sin(kx) − x·sin(ky) + ½, and its gradient. `point` may hold two whole grids."""
    x, y = point
    (sin_x, sin_y), (cos_x, cos_y) = np.sin(FREQUENCY * point), np.cos(FREQUENCY * point)
    gradient = [2 * x + FREQUENCY * y * cos_x - sin_y, 2 * y + sin_x - FREQUENCY * x * cos_y]
    return x * x + y * y + y * sin_x - x * sin_y + 0.5, np.array(gradient)


def run() -> Report:
    results = {
        algorithm: minimize(surface, START, algorithm, stepmax=STEPMAX, trace="weights")
        for algorithm in tqdm(COLOURS, desc="figure2", unit="run")
    }
    paths = {
        algorithm: result.trace.rename(columns={"x1": "x", "x2": "y"})
        for algorithm, result in results.items()
    }
    table = pd.concat(paths, names=["algorithm"]).reset_index(0)
    claims = [_cycling(algorithm, paths[algorithm]) for algorithm in ("rprop+", "rprop-")]
    claims.append(_termination(results["arcprop"]))
    return Report("figure2", claims, {"figure2": _draw(paths)}, {"figure2-paths": table})


def period(points: Floats) -> int | None:
    """The least number of steps after which the second half of a path repeats, bit for bit."""
    tail = points[len(points) // 2 :]
    lags = range(1, len(tail) // 2 + 1)
    return next((lag for lag in lags if np.array_equal(tail[lag:], tail[:-lag])), None)


def _cycling(algorithm: str, path: pd.DataFrame) -> Claim:
    steps = period(path[["x", "y"]].to_numpy())
    behaviour = f"revisits the same {steps} points, bit for bit" if steps else "does not cycle"
    return Claim(
        f"Rprop ({algorithm}) can repeat a cycle indefinitely, and never reach a minimum.",
        f"In {len(path):,} steps it {behaviour}; max|g| never falls below "
        f"{path.reached_threshold.min():.3g}.",
        steps is not None,
    )


def _termination(result: OptimizeResult) -> Claim:
    return Claim(
        "ARCprop terminates, by shortening the steps that do not lower the error.",
        f"From the same start it ends by '{result.outcome}' after {result.nfev} steps, "
        f"{result.rejections} of them rejected, with max|g| = {np.abs(result.jac).max():.3g}.",
        result.outcome in ("threshold", "bracketed"),
    )


def _draw(paths: dict[str, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(13, 4.4), layout="constrained")
    cycle, cure, errors = figure.subplots(1, 3)

    # The ripples are far too fine to draw at the cycle's scale.
    x, y = np.meshgrid(*[np.linspace(-0.45, 0.45, 101)] * 2)
    cycle.clabel(cycle.contour(x, y, x * x + y * y + 0.5, 8, colors="0.75"), fontsize=8)
    title = "rprop+ cycles\n(contours of the error averaged over its ripples)"
    _draw_steps(cycle, paths["rprop+"][:STEPS_DRAWN], "rprop+", title)

    accepted = paths["arcprop"][is_accepted(paths["arcprop"])]
    middle = (accepted[["x", "y"]].min() + accepted[["x", "y"]].max()) / 2
    near = np.array(np.meshgrid(*(np.linspace(-0.015, 0.015, 301) + centre for centre in middle)))
    contours = cure.contourf(*near, surface(near)[0], 8, cmap="Greys", alpha=0.5)
    figure.colorbar(contours, shrink=0.8, label="error")
    _draw_steps(cure, accepted, "arcprop", "ARCprop ends in a minimum\n(close up, accepted steps)")

    for algorithm, path in paths.items():
        drawn = path[:STEPS_DRAWN]
        errors.plot(drawn.step, drawn.error, color=COLOURS[algorithm], label=algorithm)
    errors.set(title="The error at each point evaluated", xlabel="step", ylabel="error")
    errors.legend()
    return figure


def _draw_steps(axes: Axes, path: pd.DataFrame, algorithm: str, title: str) -> None:
    points = path[["x", "y"]].to_numpy()
    axes.autoscale(False)
    axes.plot(*START, "ko", fillstyle="none", markersize=10)
    in_data_units: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1}
    arrows = *points[:-1].T, *np.diff(points, axis=0).T
    axes.quiver(*arrows, color=COLOURS[algorithm], width=0.007, zorder=3, **in_data_units)
    axes.set(title=title, xlabel="x", ylabel="y", aspect="equal")
    axes.locator_params(nbins=4)
