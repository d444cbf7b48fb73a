"""A network on its training data, in the core."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from .active_run import ActiveRun
from .core import CAUSES, OUTCOMES, Flags, Floats, Pointer, call, create, pointer
from .functions import set_loss
from .network import Network
from .settings import Settings
from .starts import Start
from .table import set_table

# The fields of a `Run` that training fills in. They can be sent from another process.
Result = dict[str, Any]

_COUNTS = ("steps", "rejections", "shocks", "clamped_pivots", "fallbacks", "checked_steps")


@dataclass(frozen=True, eq=False)
class Problem:
    """All that training needs but the start weights. It can be sent to another process."""

    network: Network
    settings: Settings
    covariate: Floats
    response: Floats
    likelihood: bool = False
    names: tuple[tuple[str, ...], ...] = ((), ())  # of the inputs and outputs
    case_weights: Floats | None = None
    held_out: Flags | None = None

    def to_core(self) -> tuple[Pointer, list[object]]:
        """Give an `nn_problem *`, and what must live as long as it does."""
        core, borrowed = self.network.problem(self.covariate, len(self.response))
        borrowed += [
            set_table(core.targets, self.response),
            set_loss(core.loss, self.network.err_fct),
        ]
        if self.case_weights is not None:
            core.case_weights = pointer(self.case_weights)
        if self.held_out is not None:
            core.held_out = ffi.from_buffer("bool[]", self.held_out)
        return core, borrowed

    def draw_held_out(self, share: float, seed: float) -> Flags:
        """Flag a share of the rows, stratified for classes. `seed` is a standard normal draw."""
        core, _alive = self.to_core()
        flags = np.empty(len(self.response), np.bool_)
        call(lib.nn_hold_out, core, share, seed, ffi.from_buffer("bool[]", flags))
        return flags


class Trainer:
    """A problem's `nn_trainer`. It serves one thread at a time."""

    def __init__(
        self, problem: Problem, threads: int | None = 1, track_lowest: bool = False
    ) -> None:
        self._threads = threads or lib.nn_default_threads()
        settings = problem.settings.to_core()
        settings.track_lowest = track_lowest
        core, self._borrowed = problem.to_core()
        self._core = create("trainer", core, settings)
        self._borrowed.append(problem)
        if problem.network.in_neuralnet and not lib.nn_trainer_in_neuralnet(self._core):
            problem = replace(problem, network=replace(problem.network, in_neuralnet=False))
        self.problem = problem

    @property
    def has_binary_targets(self) -> bool:
        return bool(lib.nn_trainer_has_binary_targets(self._core))

    def begin(self, start: Start) -> tuple[ActiveRun, Floats]:
        """Give a run, and its start weights in the data's units."""
        weights, made = start.weights.copy(), ffi.new("nn_run **")
        call(lib.nn_trainer_begin, self._core, pointer(weights), start.is_drawn, made)
        traced = bool(self.problem.settings.trace)
        active = ActiveRun(ffi.gc(made[0], lib.nn_run_free), len(weights), traced)
        if start.state is not None:
            active.restore(start.state)
        return active, weights

    def advance(self, actives: Sequence[ActiveRun], steps: float = np.inf) -> None:
        runs = [active.core for active in actives]
        call(lib.nn_train, self._core, runs, len(runs), steps, self._threads)

    def finish(self, active: ActiveRun, start: Floats) -> Result:
        weights, outputs = np.empty(active.size), np.empty(self.problem.response.shape, order="F")
        report = ffi.new("nn_report *")
        filled = pointer(weights), pointer(outputs), report
        call(lib.nn_trainer_finish, self._core, active.core, *filled)
        result: Result = {name: int(getattr(report, name)) for name in _COUNTS}
        result |= {
            "outcome": OUTCOMES[report.outcome],
            "cause": CAUSES[report.cause],
            "reached_threshold": report.reached_threshold,
            "flat_weights": weights,
            "flat_startweights": start,
            "bound_used": report.bound_used,
            "_state": active.save() if report.resumable else None,
        }
        if self.problem.held_out is not None and math.isfinite(report.best_step):
            result["validation_error"] = report.validation_error
            result["best_step"] = int(report.best_step)
        if active.traced:
            result["_trace"] = active.trace()
            result["_trace_columns"] = active.trace_columns() + self._traced_weights
            lib.nn_trainer_trace(self._core, active.core, pointer(result["_trace"]))
        return result | self._figures(outputs, report)

    def assess(self, weights: Floats) -> Result:
        """Give the fields of a `Run` that follow from its weights alone."""
        return self._figures(*self.describe(weights))

    def describe(self, weights: Floats, generalized: Floats | None = None) -> tuple[Floats, Any]:
        """Give the outputs and the `nn_summary`, and fill in any generalized weights."""
        outputs = np.empty(self.problem.response.shape, order="F")
        summary = ffi.new("nn_summary *")
        extra = ffi.NULL if generalized is None else pointer(generalized)
        call(lib.nn_describe, self._core, pointer(weights), pointer(outputs), extra, summary)
        return outputs, summary

    def covariance(self, weights: Floats) -> tuple[Floats, float]:
        """Give the free weights' covariance, and the NIC: NaN if they are not identified."""
        layout = self.problem.network.layout
        call(lib.nn_check_covariance, layout)
        count, nic = lib.nn_layout_free_count(layout), ffi.new("double *")
        covariance = np.empty((count, count))
        call(lib.nn_trainer_covariance, self._core, pointer(weights), pointer(covariance), nic)
        return covariance, nic[0]

    def evaluate(self, weights: Floats) -> tuple[float, Floats]:
        """Give what training minimises, and its gradient."""
        error, gradient = ffi.new("double *"), np.empty(len(weights))
        call(lib.nn_trainer_evaluate, self._core, pointer(weights), error, pointer(gradient))
        return error[0], gradient

    @cached_property
    def _traced_weights(self) -> tuple[str, ...]:
        if self.problem.settings.trace != "weights":
            return ()
        return tuple(self.problem.network.weight_names(*self.problem.names))

    def _figures(self, outputs: Floats, summary: Any) -> Result:
        aic, bic = (summary.aic, summary.bic) if self.problem.likelihood else (None, None)
        return {"net_result": outputs, "error": summary.error, "aic": aic, "bic": bic}
