"""From `hidden`, `rep`, `exclude` and `startweights` to each repetition's first weights."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._cffi import ffi, lib
from .._support import arguments
from .._support.warnings import warn
from .core import Flags, Floats, call, create, pointer
from .random import Normals

_DEEPEST_NESTING = 2  # repetitions, then layers


@dataclass(frozen=True, eq=False)
class Start:
    weights: Floats
    is_drawn: bool = False
    state: Floats | None = None  # where an earlier run stopped


class Layout:
    """An `nn_layout` made from the user's arguments, all of which it checks."""

    def __init__(self, inputs: int, hidden: object, outputs: int, rep: object) -> None:
        units = arguments.vector("hidden", hidden)
        repetitions = arguments.number("rep", rep)
        self.core = create("layout", inputs, pointer(units), len(units), outputs, repetitions)
        self.repetitions = int(repetitions)
        self.weight_count: int = lib.nn_layout_weight_count(self.core)
        layers = lib.nn_layout_layer_count(self.core)
        self.sizes: tuple[int, ...] = tuple(lib.nn_layout_sizes(self.core)[0 : layers + 1])
        if not all(map(math.isclose, whole := self.sizes[1:-1] or (0,), units)):
            warn(f"'hidden' is not whole, so it is taken as {', '.join(map(str, whole))}.")

    def fix(self, exclude: object, constant_weights: object) -> Flags | None:
        """Fix the excluded weights, and flag them."""
        constants = np.empty(0)
        if constant_weights is not None:
            constants = arguments.vector("constant_weights", constant_weights)
        positions = np.empty(0) if exclude is None else arguments.array("exclude", exclude)
        if not positions.size:
            if constants.size:
                warn("'constant_weights' has no effect unless 'exclude' says which weights to fix.")
            return None
        triples = positions.ndim > 1
        if triples and positions.shape[1:] != (3,):
            raise ValueError(
                "'exclude' must be positions from 1, or rows of layer, from and to, "
                f"but its shape is {positions.shape}."
            )
        count = len(positions) if triples else positions.size
        where = (pointer(positions.ravel("F")), count, triples)
        call(lib.nn_layout_exclude, self.core, *where, pointer(constants), len(constants))
        flags = ffi.buffer(lib.nn_layout_fixed(self.core), self.weight_count)
        return np.frombuffer(flags, np.bool_).copy()

    def constants(self, fixed: Flags) -> Floats:
        """Give the values of the weights that `fix` flagged."""
        starts = np.empty((self.repetitions, self.weight_count))
        zeros = np.zeros(starts.size)
        lib.nn_layout_fill_starts(self.core, ffi.NULL, 0, pointer(zeros), pointer(starts))
        return np.asarray(starts[0, fixed])

    def starts(self, startweights: object, random: Normals) -> list[Start]:
        """Give each repetition's start, drawing those that were not given."""
        given = np.empty(0) if startweights is None else self._flatten(startweights)
        if startweights is not None and not given.size:
            raise ValueError("'startweights' is empty. Pass None to draw them at random.")
        source, covered = (pointer(given), len(given)), ffi.new("size_t *")
        call(lib.nn_layout_count_starts, self.core, *source, covered)
        missing = self.repetitions - covered[0]
        if missing and given.size:
            warn(
                f"'startweights' covers {covered[0]} of {self.repetitions} repetitions, so the "
                "others start at random. Give weights for each, or lower 'rep'."
            )
        normals = random.standard_normal(missing * lib.nn_layout_free_count(self.core))
        starts = np.empty((self.repetitions, self.weight_count))
        lib.nn_layout_fill_starts(self.core, *source, pointer(normals), pointer(starts))
        return [Start(weights, is_drawn=at >= covered[0]) for at, weights in enumerate(starts)]

    def _flatten(self, startweights: object) -> Floats:
        """Join the user's vectors and matrices. A matrix must be a layer, or a row a repetition."""
        shapes = [(inputs + 1, units) for inputs, units in itertools.pairwise(self.sizes)]
        row_lengths = (self.weight_count, lib.nn_layout_free_count(self.core))
        parts = list(_arrays(startweights))
        if len(parts) == 1 and parts[0].ndim == 2:
            (matrix,) = parts
            if matrix.shape != shapes[0] and matrix.shape[1] in row_lengths:
                return matrix.ravel()
        for part, shape in zip(parts, itertools.cycle(shapes)):
            if part.ndim > 1 and part.shape != shape:
                raise ValueError(
                    f"'startweights' has an array of shape {part.shape} where the layer's is "
                    f"{shape}: a row for the bias and each input, and a column for each unit."
                )
        return np.concatenate([part.ravel("F") for part in parts])


def _arrays(weights: Any, depth: int = 0) -> Iterator[Floats]:
    if depth < _DEEPEST_NESTING and _is_list_of_arrays(weights):
        for part in weights:
            yield from _arrays(part, depth + 1)
    else:
        yield arguments.array("startweights", weights)


def _is_list_of_arrays(value: Any) -> bool:
    """Tell a list of layers or repetitions from one vector or matrix written as lists."""
    if not isinstance(value, (list, tuple)) or not value:
        return False
    first = value[0]
    if isinstance(first, (list, tuple)):
        return len(first) > 0 and hasattr(first[0], "__len__")
    return getattr(first, "ndim", 0) > 0
