"""Warnings about how a fit ended, each saying what to do."""

import math
from collections.abc import Sequence

from .._model.run import Run
from .._support.warnings import ConvergenceWarning, warn


def warn_of_outcomes(runs: Sequence[Run], algorithm: str) -> None:
    failed = [run for run in runs if not run.converged]
    if failed:
        # The first sentence is neuralnet's.
        opening = (
            f"Algorithm did not converge in {len(failed)} of {len(runs)} repetition(s) "
            "within the stepmax."
        )
        kinds = {(run.outcome, run.stalled, math.isnan(run.error)): run for run in failed[::-1]}
        reasons = [_reason(run, algorithm) for run in kinds.values()]
        warn(" ".join([opening, *reasons, "The weights are in fit.runs."]), ConvergenceWarning)
    saturated = sum(run.converged and run.saturated for run in runs)
    if saturated:
        warn(
            f"{saturated} of {len(runs)} repetition(s) met the threshold only because the units "
            "saturated, and predict a constant. Scale the predictors and the response."
        )


def _reason(run: Run, algorithm: str) -> str:
    if run.stalled:
        return (
            f"{algorithm} stalled with its learning rates pinned at the lower limit: "
            "use algorithm='arcprop' or 'rprop+'."
        )
    if run.outcome == "bracketed":
        return (
            f"At step {run.steps}, {algorithm} had bracketed a minimum: every learning rate was at "
            "the lower limit and no step lowered the error, with the gradient still above the "
            "threshold. Lower the minimum of 'learningrate_limit', or raise 'threshold'."
        )
    if run.outcome == "non-finite" or math.isnan(run.error):
        return (
            f"The error or its gradient was non-finite at step {run.steps}: scale the data, "
            "lower any 'learningrate', and keep outputs inside (0, 1) for err_fct='ce'."
        )
    return "Go on with fit.resume(stepmax=...), raise 'threshold', or scale the data."
