"""The result of one repetition."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .._native.active_run import trace_frame
from .._native.core import Floats
from .._native.network import Network

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """One repetition, converged or not.

    Attributes:
        outcome: "threshold" or "tolerance", which have converged; "stepmax", "bracketed" or
            "non-finite".
        steps: Evaluations of the network, which is one more than the updates.
        reached_threshold: The largest absolute partial derivative at the end.
        flat_weights, flat_startweights: Every weight, in the order of `Fit.weight_names`.
        aic, bic: None unless the fit had `likelihood=True`.
        net_result: The outputs on the training data. None in a loaded model.
        stalled: sag or slr ran out of steps with its rates pinned at the lower limit.
        saturated: Units have saturated, and the outputs are constant though the targets are not.
        fallbacks: Steps that the fast pass left to the exact pass.
        checked_steps, bound_used: What `control={"pass": "check"}` compared, and the largest share
            of its error bound that a gradient used.
    """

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
    stalled: bool = False
    saturated: bool = False
    rejections: int = 0
    shocks: int = 0
    clamped_pivots: int = 0
    fallbacks: int = 0
    checked_steps: int = 0
    bound_used: float = 0.0
    _state: Floats | None = None  # for Fit.resume
    _trace: Floats | None = None
    _names: tuple[tuple[str, ...], ...] = field(default=((), ()))  # of the inputs and outputs

    @property
    def converged(self) -> bool:
        return self.outcome in ("threshold", "tolerance")

    @property
    def weights(self) -> list[Floats]:
        """One (inputs + 1) x units matrix a layer, with the biases in its first row."""
        return self.network.split(self.flat_weights)

    @property
    def startweights(self) -> list[Floats]:
        return self.network.split(self.flat_startweights)

    @property
    def trace(self) -> "pd.DataFrame | None":
        """The steps that were recorded, or None unless the fit had `trace`."""
        if self._trace is None:
            return None
        return trace_frame(self._trace, self.network.weight_names(*self._names))

    def __repr__(self) -> str:
        return (
            f"Run(outcome={self.outcome!r}, steps={self.steps}, error={self.error:.6g}, "
            f"reached_threshold={self.reached_threshold:.6g})"
        )


def lowest_error(run: Run) -> float:
    """A sort key that puts NaN last."""
    return math.inf if math.isnan(run.error) else run.error
