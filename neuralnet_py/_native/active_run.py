"""A repetition while it trains: its weights and its rule's state, in the core."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._cffi import ffi, lib
from .core import OUTCOMES, TRACE_COLUMNS, Flags, Floats, Pointer, call, create, pointer, view

if TYPE_CHECKING:
    import pandas as pd


class ActiveRun:
    """An `nn_run`. `settings` comes from `Settings.to_core`, and `start` is a contiguous vector."""

    def __init__(self, settings: Pointer, start: Floats, fixed: Flags | None = None) -> None:
        flags = ffi.NULL if fixed is None else ffi.from_buffer("bool[]", fixed)
        self.size = len(start)
        self.traced = settings.trace != lib.NN_NO_TRACE
        self.core = create("run", settings, self.size, pointer(start), flags)

    def report(self) -> Any:
        """Give the `nn_report` struct."""
        return lib.nn_run_report(self.core)

    @property
    def outcome(self) -> str:
        return OUTCOMES[int(self.report().outcome)]

    def weights(self) -> Floats:
        """Copy the point to evaluate next or, once the run has ended, its result."""
        return view(lib.nn_run_weights(self.core), self.size).copy()

    def exchange(self) -> tuple[Floats, Floats, Callable[[float], int]]:
        """Give the point, an array for its gradient, and a step that is true once the run ends."""
        gradient = np.empty(self.size)
        core, tell, address = self.core, lib.nn_run_tell, pointer(gradient)
        point = view(lib.nn_run_weights(core), self.size)
        return point, gradient, lambda error: tell(core, error, address)

    def gradient(self) -> Floats:
        gradient = np.empty(self.size)
        lib.nn_run_gradient(self.core, pointer(gradient))
        return gradient

    def trace(self) -> Floats | None:
        if not self.traced:
            return None
        shape = ffi.new("size_t[2]")
        address = lib.nn_run_trace(self.core, shape, shape + 1)
        return view(address, shape[0] * shape[1]).reshape(shape[0], shape[1]).copy()

    def save(self) -> Floats:
        state = np.empty(lib.nn_run_state_size(self.core))
        lib.nn_run_save(self.core, pointer(state))
        return state

    def restore(self, state: Floats) -> None:
        call(lib.nn_run_restore, self.core, pointer(state), len(state))


def trace_frame(trace: Floats, weight_names: Sequence[str]) -> "pd.DataFrame":
    """Label a trace. The weights' names are used only if it holds weights."""
    import pandas as pd

    frame = pd.DataFrame(trace, columns=[*TRACE_COLUMNS, *weight_names][: trace.shape[1]])
    return frame.astype(dict.fromkeys(["step", "rejections", "shocks", "clamped_pivots"], "int64"))
