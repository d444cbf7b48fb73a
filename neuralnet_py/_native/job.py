"""A network on its training data, in the core."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from .._model.run import Run
from .core import OUTCOMES, Floats, call, create, pointer
from .functions import set_loss
from .network import Network
from .settings import Settings
from .stepper import Stepper
from .table import set_table


@dataclass(frozen=True, eq=False)
class Job:
    """All that training needs but the start weights. It can be sent to another process."""

    network: Network
    settings: Settings
    covariate: Floats
    response: Floats
    likelihood: bool = False
    names: tuple[tuple[str, ...], ...] = ((), ())  # of the inputs and outputs


@dataclass(frozen=True, eq=False)
class Start:
    weights: Floats
    state: Floats | None = None  # where an earlier run stopped


class Trainer:
    """A job's `nn_trainer`. It serves one thread at a time."""

    def __init__(self, job: Job, threads: int = 1, track_lowest: bool = False) -> None:
        self.job, self._threads = job, threads
        self._settings = job.settings.to_core()
        self._settings.track_lowest = track_lowest
        problem, self._borrowed = job.network.problem(job.covariate, len(job.covariate))
        self._borrowed += [
            set_table(problem.targets, job.response),
            set_loss(problem.loss, job.network.err_fct),
        ]
        self._core = create("trainer", problem, self._settings)

    def targets_out_of_range(self) -> bool:
        return bool(lib.nn_trainer_targets_out_of_range(self._core))

    def begin(self, start: Start) -> Stepper:
        stepper = Stepper(self._settings, start.weights, self.job.network.fixed)
        if start.state is not None:
            stepper.restore(start.state)
        return stepper

    def advance(self, steppers: Sequence[Stepper], steps: float = np.inf) -> None:
        runs = [stepper.core for stepper in steppers]
        call(lib.nn_train, self._core, runs, len(runs), steps, self._threads)

    def finish(self, stepper: Stepper, start: Start) -> Run:
        report, weights = stepper.report(), stepper.weights()
        outputs, summary = self.describe(weights)
        return Run(
            self.job.network,
            outcome=OUTCOMES[report.outcome],
            steps=int(report.steps),
            error=report.error,
            reached_threshold=report.reached_threshold,
            flat_weights=weights,
            flat_startweights=start.weights,
            aic=summary.aic if self.job.likelihood else None,
            bic=summary.bic if self.job.likelihood else None,
            net_result=outputs,
            stalled=report.stalled,
            saturated=summary.saturated,
            rejections=int(report.rejections),
            shocks=int(report.shocks),
            clamped_pivots=int(report.clamped_pivots),
            fallbacks=int(report.fallbacks),
            checked_steps=int(report.checked_steps),
            bound_used=report.bound_used,
            _state=stepper.save() if report.outcome == lib.NN_STEPMAX else None,
            _trace=stepper.trace(),
            _names=self.job.names,
        )

    def describe(self, weights: Floats, generalized: Floats | None = None) -> tuple[Floats, Any]:
        """Give the outputs and the `nn_summary`, and fill in any generalized weights."""
        outputs = np.empty(self.job.response.shape, order="F")
        summary = ffi.new("nn_summary *")
        extra = ffi.NULL if generalized is None else pointer(generalized)
        call(lib.nn_describe, self._core, pointer(weights), pointer(outputs), extra, summary)
        return outputs, summary
