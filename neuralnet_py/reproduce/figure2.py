"""Bailey's Figure 2: Rprop cycles for ever where ARCprop terminates.

The paper only sketches its surface, so this one is ours.
"""

import numpy as np
import pandas as pd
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
    figure = Figure(figsize=(12, 4.3), layout="constrained")
    whole, close_up, errors = figure.subplots(1, 3)
    for algorithm, path in paths.items():
        drawn, colour = path[:STEPS_DRAWN], COLOURS[algorithm]
        whole.plot(drawn.x, drawn.y, ".-", color=colour, linewidth=1, label=algorithm)
        errors.plot(drawn.step, drawn.error, color=colour, linewidth=1)
    whole.plot(*START, "ko", fillstyle="none", label="start")
    whole.set(title="Every point evaluated", xlabel="x", ylabel="y", aspect="equal")
    errors.set(title="The error at each point", xlabel="step", ylabel="error")
    figure.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=4)

    # The surface ripples far too finely to be drawn whole.
    trials = paths["arcprop"]
    accepted = trials[is_accepted(trials)]
    end = trials[["x", "y"]].iloc[-1]
    grid = np.array(np.meshgrid(*(np.linspace(-0.008, 0.008, 201) + centre for centre in end)))
    contours = close_up.contourf(*grid, surface(grid)[0], 12, cmap="Greys", alpha=0.6)
    close_up.autoscale(False)
    close_up.plot(accepted.x, accepted.y, ".-", color=COLOURS["arcprop"], linewidth=1)
    close_up.plot(*end, "kx")
    close_up.set(title="Close up: ARCprop's accepted steps", xlabel="x", ylabel="y", aspect="equal")
    close_up.locator_params(nbins=4)
    figure.colorbar(contours, shrink=0.8)
    return figure
