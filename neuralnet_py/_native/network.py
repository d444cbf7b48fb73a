"""A network's shape and functions, and its value on data."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from . import host
from .core import Flags, Floats, Pointer, call, callback, create, pointer
from .functions import Function, set_activation
from .table import Matrix, row_count, set_table

_PROBLEM = ffi.typeof("nn_problem *")
_LAYERS = ffi.typeof("double *[]")


@callback
def poll_signals(_: Pointer) -> bool:
    """Running any Python code runs the handlers of pending signals, and Ctrl-C's raises."""
    return True


@dataclass(frozen=True, eq=False)
class Network:
    sizes: tuple[int, ...]  # inputs, hidden layers, outputs
    act_fct: Function = "logistic"
    output_act_fct: Function = "linear"
    err_fct: Function = "sse"
    fixed: Flags | None = None  # one flag a weight
    constants: Floats | None = None  # the fixed weights' values, in order; training needs them
    in_neuralnet: bool = True  # otherwise it has no bytes to match, and ignores the host's rounding

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def layout(self) -> Pointer:
        inputs, *hidden, outputs = self.sizes
        layout = create("layout", inputs, hidden, len(hidden), outputs, 1)
        if self.fixed is not None:
            positions = np.flatnonzero(self.fixed).astype(np.float64) + 1
            values = np.empty(0) if self.constants is None else self.constants
            where = pointer(positions), len(positions), False
            call(lib.nn_layout_exclude, layout, *where, pointer(values), len(values))
        return layout

    @property
    def weight_count(self) -> int:
        return int(lib.nn_layout_weight_count(self.layout))

    def split(self, weights: Floats) -> list[Floats]:
        """See a weight vector as one matrix a layer, with the biases in the first row."""
        layers, start = [], 0
        for inputs, units in itertools.pairwise(self.sizes):
            end = start + (inputs + 1) * units
            layers.append(weights[start:end].reshape(units, inputs + 1).T)
            start = end
        return layers

    def weight_names(self, inputs: Sequence[str], outputs: Sequence[str]) -> list[str]:
        # A NUL would end a name, so it travels as a byte that UTF-8 never uses.
        names = (
            [
                ffi.new("char[]", name.encode(errors="surrogatepass").replace(b"\0", b"\xff"))
                for name in side
            ]
            for side in (inputs, outputs)
        )
        given = self.layout, *names, lib.NN_NAME_WHOLE
        written = ffi.new("char[]", lib.nn_weight_names(*given, ffi.NULL, 0))
        lib.nn_weight_names(*given, written, len(written))
        return [
            name.replace(b"\xff", b"\0").decode(errors="surrogatepass")
            for name in ffi.buffer(written)[:].split(b"\0")[:-1]
        ]

    def problem(self, inputs: Matrix, rows: int) -> tuple[Pointer, list[object]]:
        """Give an `nn_problem *` without targets, and what must live as long as it does."""
        problem = ffi.new(_PROBLEM)
        problem.layout = self.layout
        if self.in_neuralnet:
            problem.arithmetic = host.current.get().arithmetic[0]
        problem.rows = rows
        problem.poll = poll_signals
        return problem, [
            set_activation(problem.hidden, "act_fct", self.act_fct),
            set_activation(problem.output, "output_act_fct", self.output_act_fct),
            set_table(problem.inputs, inputs),
        ]

    def predict(self, weights: Floats, inputs: Matrix, all_units: bool = False) -> list[Floats]:
        """Give the outputs, after the hidden layers' values if those are wanted."""
        rows = row_count(inputs)
        wanted = self.sizes[1:] if all_units else self.sizes[-1:]
        layers = [np.empty((rows, units), order="F") for units in wanted]
        if rows:
            problem, _alive = self.problem(inputs, rows)
            addresses = [ffi.NULL] * (len(self.sizes) - 1 - len(layers)) + [*map(pointer, layers)]
            call(lib.nn_predict, problem, pointer(weights), ffi.new(_LAYERS, addresses))
        return layers
