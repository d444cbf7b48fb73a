"""Activation and error functions: the core's own by name, or a caller's with its derivative."""

import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._cffi import ffi, lib
from .._support import arguments
from .._support.warnings import warn
from .core import ACTIVATIONS, LOSSES, Floats, Pointer, callback, view

Custom = tuple[Callable[..., ArrayLike], Callable[..., ArrayLike]]
Function = str | Custom


def check_function(name: str, value: Any, built_in: Sequence[str]) -> Function:
    if callable(value):
        raise TypeError(f"'{name}' needs its derivative too: pass {name}=(function, derivative).")
    if isinstance(value, (tuple, list)) and len(value) == 2 and all(map(callable, value)):
        return value[0], value[1]
    if isinstance(value, str):
        return arguments.choice(name, value, built_in)
    raise arguments.wrong_type(name, "a name or a (function, derivative) pair", value)


def check_activation(name: str, function: Function, units: int) -> None:
    """Training would follow the wrong slopes without a sign."""
    if not isinstance(function, str):
        _check_elementwise(name, function, units)
        _check_slopes(name, function, units)


def _check_slopes(name: str, function: Custom, units: int) -> None:
    at, step = np.full((2, units), [[0.3], [0.7]]), 1e-3
    above, below = (_apply(f"'{name}'", function[0], at + by).astype(float) for by in (step, -step))
    gaps = abs(_derivative(name, function[1], at) - (slopes := (above - below) / (2 * step)))
    if (gaps > 0.01 * abs(slopes) + 1e-4).all():
        warn(
            f"The derivative of '{name}' is not its slope. It must take the unit's sum, as "
            f"'{name}' does, and not the unit's output."
        )


def _check_elementwise(name: str, function: Custom, units: int) -> None:
    first, second = np.full((2, 2, units), [[[0.25]], [[0.75]]])
    second[0, 0] = first[0, 0]
    once, again, moved = (_apply(f"'{name}'", function[0], x)[0, 0] for x in (first, first, second))
    if once == again and not np.isclose(once, moved):
        raise ValueError(
            f"'{name}' must act on each element alone. For shares that sum to 1, use "
            "output_act_fct='softmax'."
        )


def function_name(function: Function) -> str:
    return function if isinstance(function, str) else "custom"


def set_activation(target: Pointer, name: str, function: Function) -> object:
    """Fill in an `nn_activation`. What is returned must live as long as it does."""
    if isinstance(function, str):
        target.kind = ACTIVATIONS.index(function)
        return None
    context = ffi.new_handle((name, *function))
    target.kind, target.apply, target.context = lib.NN_CUSTOM, apply_activation, context
    return context


def set_loss(target: Pointer, function: Function) -> object:
    """Fill in an `nn_loss`. What is returned must live as long as it does."""
    if isinstance(function, str):
        target.kind = LOSSES.index(function)
        return None
    context = ffi.new_handle(function)
    target.kind, target.apply, target.context = lib.NN_CUSTOM_LOSS, apply_loss, context
    return context


def _matrix(address: Pointer, rows: int, columns: int) -> Floats:
    return view(address, rows * columns).reshape(columns, rows).T


def _apply(name: str, function: Callable[..., ArrayLike], *matrices: Floats) -> Floats:
    # Copies, since the caller's function may keep or change its arguments.
    returned = function(*(matrix.copy("F") for matrix in matrices))
    result, shape = np.asarray(returned), matrices[0].shape
    if result.dtype.kind not in "fiub" or result.shape != shape:
        found = f"shape {result.shape}" if result.ndim else reprlib.repr(returned)
        raise ValueError(
            f"{name} must return one number for each element of its argument, of shape {shape}, "
            f"but it returned {found} of type {result.dtype}."
        )
    return result


def _derivative(name: str, function: Callable[..., ArrayLike], *matrices: Floats) -> Floats:
    def spread(*values: Floats) -> ArrayLike:
        slope = function(*values)
        return np.full(values[0].shape, slope) if isinstance(slope, (int, float)) else slope

    return _apply(f"The derivative of '{name}'", spread, *matrices)


@callback
def apply_activation(context: Pointer, values: Pointer, slopes: Pointer, *shape: int) -> bool:
    name, function, derivative = ffi.from_handle(context)
    matrix = _matrix(values, *shape)
    if slopes:
        _matrix(slopes, *shape)[:] = _derivative(name, derivative, matrix)
    matrix[:] = _apply(f"'{name}'", function, matrix)
    return True


@callback
def apply_loss(
    context: Pointer,
    outputs: Pointer,
    targets: Pointer,
    terms: Pointer,
    slopes: Pointer,
    *shape: int,
) -> bool:
    function, derivative = ffi.from_handle(context)
    matrices = _matrix(outputs, *shape), _matrix(targets, *shape)
    if terms:
        _matrix(terms, *shape)[:] = _apply("'err_fct'", function, *matrices)
    if slopes:
        _matrix(slopes, *shape)[:] = _derivative("err_fct", derivative, *matrices)
    return True
