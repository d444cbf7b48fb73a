"""A repetition while it trains: its weights and its rule's state, in the core."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .._cffi import ffi, lib
from .core import OUTCOMES, Flags, Floats, Pointer, call, create, listed, pointer, text, view
from .settings import Settings

if TYPE_CHECKING:
    import pandas as pd


class ActiveRun:
    """An `nn_run` of `size` weights."""

    def __init__(self, core: Pointer, size: int, traced: bool) -> None:
        self.core, self.size, self.traced = core, size, traced

    @classmethod
    def without_network(cls, settings: Settings, start: Floats, fixed: Flags) -> Self:
        flags = ffi.from_buffer("bool[]", fixed)
        core = create("run", settings.to_core(), len(start), pointer(start), flags)
        return cls(core, len(start), bool(settings.trace))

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

    def trace(self) -> Floats:
        shape = ffi.new("size_t[2]")
        address = lib.nn_run_trace(self.core, shape, shape + 1)
        return view(address, shape[0] * shape[1]).reshape(shape[0], shape[1]).copy()

    def trace_columns(self) -> tuple[str, ...]:
        """Name the trace's columns before any weights."""
        names = listed(partial(lib.nn_run_trace_column, self.core))
        return tuple(text(name).replace(".", "_") for name in names)

    def save(self) -> Floats:
        state = np.empty(lib.nn_run_state_size(self.core))
        lib.nn_run_save(self.core, pointer(state))
        return state

    def restore(self, state: Floats) -> None:
        call(lib.nn_run_restore, self.core, pointer(state), len(state))


def trace_frame(trace: Floats, names: Sequence[str]) -> "pd.DataFrame":
    """Label a trace. Names past its last column are left out."""
    import pandas as pd

    frame = pd.DataFrame(trace, columns=names[: trace.shape[1]])
    return frame.astype(dict.fromkeys(["step", "rejections", "shocks", "clamped_pivots"], "int64"))
