"""The result of one repetition."""

import math
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._native.active_run import trace_frame
from .._native.core import OUTCOME_TRAITS, Floats
from .._native.network import Network
from .._native.trainer import Problem, Trainer
from . import state
from .weights import WeightViews

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """One repetition, converged or not.

    The weights may be edited in place. `net_result`, `error`, `aic` and `bic` then follow them.
    Without the training data they become unknown: NaN, and None for `net_result`.

    Attributes:
        outcome: "threshold", "tolerance" or "validation", which have converged; "budget", which
            is usable too; "stepmax", "bracketed" or "non-finite".
        steps: Evaluations of the network, which is one more than the updates.
        error: The error on the training rows, without the penalty of `decay`.
        reached_threshold: The largest absolute partial derivative at the end of training.
        flat_weights, flat_startweights: Every weight, in the order of `Fit.weight_names`.
        aic, bic: None unless the fit had `likelihood=True`.
        net_result: The outputs on the training data. None in a loaded model.
        cause: Why the run failed or fits badly, which a warning explains; otherwise "none".
        validation_error, best_step: The lowest error on the held-out rows, and the step that gave
            it and the weights. None without `validation`.
        rejections, shocks, clamped_pivots: How often the algorithm did each.
        fallbacks: Steps that the fast pass left to the exact pass.
        checked_steps, bound_used: What `control={"pass": "check"}` compared, and the largest share
            of its error bound that a gradient used.
    """

    __module__ = "neuralnet_py"  # what pickles call it

    network: Network
    outcome: str
    steps: int
    error: float
    reached_threshold: float
    flat_weights: Floats
    flat_startweights: Floats
    aic: float | None = None
    bic: float | None = None
    net_result: Floats | None = None
    cause: str = "none"
    validation_error: float | None = None
    best_step: int | None = None
    rejections: int = 0
    shocks: int = 0
    clamped_pivots: int = 0
    fallbacks: int = 0
    checked_steps: int = 0
    bound_used: float = 0.0
    _state: Floats | None = None  # for Fit.resume
    _trace: Floats | None = None
    _trace_columns: tuple[str, ...] = ()
    _problem: Problem | None = None
    _checksum: int | None = None  # of the weights that training left

    def __post_init__(self) -> None:
        if self._checksum is None:
            vars(self)["_checksum"] = _checksum(self.flat_weights)

    @property
    def converged(self) -> bool:
        """Whether the run met its threshold, its tolerance or its validation rows' minimum."""
        return bool(OUTCOME_TRAITS[self.outcome].converged)

    @property
    def usable(self) -> bool:
        """Whether the run converged or was stopped on purpose."""
        return bool(OUTCOME_TRAITS[self.outcome].usable)

    @property
    def resumable(self) -> bool:
        """Whether the run ended for lack of steps, so that `Fit.resume` takes it further."""
        return bool(OUTCOME_TRAITS[self.outcome].resumable)

    @property
    def stalled(self) -> bool:
        """Whether sag or slr ran out of steps with its rates pinned at the lower limit."""
        return self.cause == "stalled"

    @property
    def saturated(self) -> bool:
        """Whether units have saturated, so that the outputs hardly depend on the inputs."""
        return self.cause.startswith("saturated")

    @property
    def edited(self) -> bool:
        """Whether the weights have been changed since training."""
        return self._checksum != _checksum(self.flat_weights)

    @property
    def weights(self) -> list[Floats]:
        """One (inputs + 1) x units matrix a layer, with the biases in its first row."""
        return WeightViews(self.network.split(self.flat_weights))

    @property
    def startweights(self) -> list[Floats]:
        """The weights that the run began with, shaped as `weights`."""
        return self.network.split(self.flat_startweights)

    @property
    def trace(self) -> "pd.DataFrame | None":
        """The steps that were recorded, or None unless the fit had `trace`."""
        return None if self._trace is None else trace_frame(self._trace, self._trace_columns)

    def __getstate__(self) -> state.Plain:
        return state.pack(self.network, self._problem, run=plain_run(self))

    def __setstate__(self, plain: state.Plain) -> None:
        network, problem = state.unpack(plain)
        vars(self).update(vars(Run(network, **plain["run"], _problem=problem)))

    def __repr__(self) -> str:
        return (
            f"Run(outcome={self.outcome!r}, steps={self.steps}, error={self.error:.6g}, "
            f"reached_threshold={self.reached_threshold:.6g})"
        )


def _checksum(weights: Floats) -> int:
    return zlib.crc32(weights.tobytes())


def _following_the_weights(name: str) -> property:
    """Make a field that gives what training recorded, until the weights are edited."""

    def read(run: Run) -> Any:
        recorded = vars(run)[name]
        if not run.edited:
            return recorded
        if run._problem is None:
            return math.nan if isinstance(recorded, float) else None
        return Trainer(run._problem).assess(run.flat_weights)[name]

    return property(read, lambda run, value: vars(run).update({name: value}))


for _name in ("error", "aic", "bic", "net_result"):
    setattr(Run, _name, _following_the_weights(_name))


def plain_run(run: Run) -> state.Plain:
    return {name: value for name, value in vars(run).items() if name not in ("network", "_problem")}


def lowest_error(run: Run) -> float:
    """A sort key for the best run: by the validation error if there is one, and NaN last."""
    error = run.error if run.validation_error is None else run.validation_error
    return math.inf if math.isnan(error) else error
