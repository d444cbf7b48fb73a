"""An algorithm with its options, as the core takes them."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from .._cffi import ffi, lib
from .._support import arguments
from .core import ALGORITHMS, KERNELS, Pointer, call, listed, text

Pair = Sequence[float] | Mapping[str, float]
Control = Mapping[str, float | str]
Trace = bool | Literal["weights"]

_PAIRS = {"learningrate_limit": ("min", "max"), "learningrate_factor": ("minus", "plus")}


@dataclass
class Settings:
    """The user's arguments for the training loop. None stands for the core's default."""

    algorithm: str = "rprop+"
    threshold: float = 0.01
    stepmax: float = 1e5
    learningrate_limit: Pair | None = None
    learningrate_factor: Pair | None = None
    learningrate: float | None = None
    control: Control | None = None
    trace: Trace = False
    decay: float = 0.0
    scale: bool = False

    def __post_init__(self) -> None:
        # Own copies, or a later change to the caller's would alter a resumed run.
        self.control = arguments.mapping("control", self.control)
        for name, keys in _PAIRS.items():
            if (value := getattr(self, name)) is not None:
                setattr(self, name, arguments.pair(name, value, keys))

    def to_core(self) -> Pointer:
        """Check every field, and give an `nn_settings *`."""
        core = ffi.new("nn_settings *")
        call(lib.nn_settings_init, core, arguments.c_string("algorithm", self.algorithm))
        numeric = {
            "threshold": [arguments.number("threshold", self.threshold)],
            "stepmax": [arguments.number("stepmax", self.stepmax)],
            "learningrate.limit": self.learningrate_limit,
            "learningrate.factor": self.learningrate_factor,
            "decay": [arguments.number("decay", self.decay)],
            "scale": [arguments.flag("scale", self.scale)],
            "trace": [_trace_kind(self.trace)],
        }
        if self.learningrate is not None:
            numeric["learningrate"] = [rate := arguments.number("learningrate", self.learningrate)]
            if np.isnan(rate):  # to the core, NaN means that none was given
                raise ValueError("'learningrate' must be a number, not NaN.")
        for name, values in numeric.items():
            if values is not None:
                call(lib.nn_settings_argument, core, name.encode(), values, len(values))
        for name, value in (self.control or {}).items():
            _set_option(core, name, value)
        call(lib.nn_settings_check, core)
        return core


def _set_option(core: Pointer, name: str, value: object) -> None:
    key = arguments.c_string("control", name)
    if isinstance(value, str) and value.isprintable():
        call(lib.nn_settings_set, core, key, 0, value.encode())
    elif isinstance(value, (numbers.Real, np.bool_)):
        number = arguments.number(name, value + 0)  # a logical counts as 0 or 1, as in R
        call(lib.nn_settings_set, core, key, number, ffi.NULL)
    else:
        raise arguments.wrong_type("control", f"given a number or a name for {name!r}", value)


def _trace_kind(trace: object) -> int:
    if isinstance(trace, (bool, np.bool_)):
        return int(lib.NN_TRACE if trace else lib.NN_NO_TRACE)
    if isinstance(trace, str) and trace == "weights":
        return int(lib.NN_TRACE_WEIGHTS)
    raise arguments.wrong_type("trace", "False, True or 'weights'", trace)


@dataclass(frozen=True)
class Option:
    """An entry of `control`, as `algorithms` lists it.

    Attributes:
        default: The value that it has unless `control` gives another.
        choices: The names that it takes; empty where it is a number.
        help: What it does.
    """

    default: float | str
    choices: tuple[str, ...]
    help: str


def algorithms() -> dict[str, dict[str, Option]]:
    """List the training algorithms.

    Returns:
        For each value of `algorithm`, the options that it takes in `control`, by name.
    """
    return {algorithm: _options(algorithm) for algorithm in ALGORITHMS}


def _options(algorithm: str) -> dict[str, Option]:
    core = ffi.new("nn_settings *")
    call(lib.nn_settings_init, core, algorithm.encode())
    options = {}
    for option in listed(partial(lib.nn_settings_option, core)):
        choices = tuple(map(text, listed(option.choices.__getitem__)))
        default = choices[0] if choices else option.initial
        options[text(option.name)] = Option(default, choices, text(option.help))
    return options


def kernels() -> tuple[str, ...]:
    """List the instruction sets that this processor can train with.

    Returns:
        The values of `control["kernel"]`, best first. All give the same results.
    """
    return KERNELS
