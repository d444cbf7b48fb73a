"""A network on its training data, in the core."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from .active_run import ActiveRun
from .core import OUTCOMES, Floats, call, create, pointer
from .functions import set_loss
from .network import Network
from .settings import Settings
from .table import set_table


@dataclass(frozen=True, eq=False)
class Problem:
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
    """A problem's `nn_trainer`. It serves one thread at a time."""

    def __init__(
        self, problem: Problem, threads: int | None = 1, track_lowest: bool = False
    ) -> None:
        self.problem, self._threads = problem, threads or lib.nn_default_threads()
        self._settings = problem.settings.to_core()
        self._settings.track_lowest = track_lowest
        core, self._borrowed = problem.network.problem(problem.covariate, len(problem.covariate))
        self._borrowed += [
            set_table(core.targets, problem.response),
            set_loss(core.loss, problem.network.err_fct),
        ]
        self._core = create("trainer", core, self._settings)

    def targets_out_of_range(self) -> bool:
        return bool(lib.nn_trainer_targets_out_of_range(self._core))

    def begin(self, start: Start) -> ActiveRun:
        active = ActiveRun(self._settings, start.weights, self.problem.network.fixed)
        if start.state is not None:
            active.restore(start.state)
        return active

    def advance(self, actives: Sequence[ActiveRun], steps: float = np.inf) -> None:
        runs = [active.core for active in actives]
        call(lib.nn_train, self._core, runs, len(runs), steps, self._threads)

    def finish(self, active: ActiveRun, start: Start) -> dict[str, Any]:
        """Give the fields of an ended run."""
        report, weights = active.report(), active.weights()
        outputs, summary = self.describe(weights)
        return {
            "network": self.problem.network,
            "outcome": OUTCOMES[report.outcome],
            "steps": int(report.steps),
            "error": report.error,
            "reached_threshold": report.reached_threshold,
            "flat_weights": weights,
            "flat_startweights": start.weights,
            "aic": summary.aic if self.problem.likelihood else None,
            "bic": summary.bic if self.problem.likelihood else None,
            "net_result": outputs,
            "stalled": report.stalled,
            "saturated": summary.saturated,
            "rejections": int(report.rejections),
            "shocks": int(report.shocks),
            "clamped_pivots": int(report.clamped_pivots),
            "fallbacks": int(report.fallbacks),
            "checked_steps": int(report.checked_steps),
            "bound_used": report.bound_used,
            "_state": active.save() if report.outcome == lib.NN_STEPMAX else None,
            "_trace": active.trace(),
            "_names": self.problem.names,
        }

    def describe(self, weights: Floats, generalized: Floats | None = None) -> tuple[Floats, Any]:
        """Give the outputs and the `nn_summary`, and fill in any generalized weights."""
        outputs = np.empty(self.problem.response.shape, order="F")
        summary = ffi.new("nn_summary *")
        extra = ffi.NULL if generalized is None else pointer(generalized)
        call(lib.nn_describe, self._core, pointer(weights), pointer(outputs), extra, summary)
        return outputs, summary
