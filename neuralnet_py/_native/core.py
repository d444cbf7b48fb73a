"""Calling the C core: its statuses as exceptions, its lists of names, arrays as pointers."""

import itertools
import re
import threading
from collections.abc import Callable
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cffi import ffi, lib

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Pointer = Any

# The core spells code as R does.
_RESPELLINGS = [
    (r"\b(learningrate|constant|linear|output|act|err|cv)(\.[a-z]+)+", None),
    (r"The case weights", "The case weights in 'sample_weight'"),
    (r"but row (\d+) has", r"but row \1, counting from 1, has"),
    (r"\bTRUE\b", "True"),
    (r"\bFALSE\b", "False"),
    (r'(?<=[a-z]) = (?=True|False|["\d])', "="),
]
_DOUBLES = ffi.typeof("double[]")
_MESSAGE = ffi.typeof("nn_message *")


class _Stopped(threading.local):
    """An exception cannot cross C, so it waits here until the core has returned."""

    exception: BaseException | None = None


_stopped = _Stopped()


def _keep_exception(_: object, exception: BaseException, traceback: TracebackType | None) -> None:
    _stopped.exception = exception.with_traceback(traceback)


def callback(function: Callable[..., bool]) -> Pointer:
    """Implement the callback of this name in _build.py. What it raises comes out of `call`."""
    ffi.def_extern(error=False, onerror=_keep_exception)(function)
    return getattr(lib, function.__name__)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Call a core function whose last parameter is a message, and raise if it fails."""
    message = ffi.new(_MESSAGE)
    status = function(*arguments, message)
    if status == lib.NN_OK:
        return
    if status == lib.NN_STOPPED:
        raise _take_exception()
    kind = {lib.NN_INVALID: ValueError, lib.NN_NO_MEMORY: MemoryError}.get(status, ArithmeticError)
    raise kind(in_python(message))


def in_python(message: Pointer) -> str:
    """Give the text of an `nn_message`, with the code in it spelt as in Python."""
    result = text(message.text)
    for pattern, spelling in _RESPELLINGS:
        result = re.sub(pattern, spelling or (lambda name: name[0].replace(".", "_")), result)
    return result


def _take_exception() -> BaseException:
    # Only a second Ctrl-C, landing in _keep_exception, leaves nothing here.
    exception, _stopped.exception = _stopped.exception, None
    return KeyboardInterrupt() if exception is None else exception


def create(kind: str, *arguments: object) -> Pointer:
    """Call nn_KIND_create, and have the garbage collector call nn_KIND_free."""
    created = ffi.new(f"nn_{kind} **")
    call(getattr(lib, f"nn_{kind}_create"), *arguments, created)
    return ffi.gc(created[0], getattr(lib, f"nn_{kind}_free"))


def text(pointer: Pointer) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


def pointer(array: Floats) -> Pointer:
    """Point to the memory of a contiguous array, in either order, and keep it alive."""
    return ffi.from_buffer(_DOUBLES, array.T if array.flags.f_contiguous else array)


def view(address: Pointer, count: int) -> Floats:
    """See the core's memory as an array, which must not outlive it."""
    return np.frombuffer(ffi.buffer(address, 8 * count)) if count else np.empty(0)


def listed(entry: Callable[[int], Pointer]) -> list[Pointer]:
    """Read one of the core's lists, which end with NULL."""
    return list(itertools.takewhile(bool, map(entry, itertools.count())))


def _names(entry: Callable[[int], Pointer]) -> tuple[str, ...]:
    return tuple(map(text, listed(entry)))


MAX_THREADS: int = lib.NN_MAX_THREADS
ACTIVATIONS = _names(lib.nn_activation_name)
ONNX_OPERATORS = {
    text(traits.name): text(traits.onnx_operator) for traits in listed(lib.nn_activation_traits_of)
}
ALGORITHMS = _names(lib.nn_algorithm_name)
KERNELS = _names(lib.nn_kernel_name)
LOSSES = _names(lib.nn_loss_name)
OUTCOMES = _names(lib.nn_outcome_name)
CAUSES = _names(lib.nn_cause_name)
OUTCOME_TRAITS = dict(zip(OUTCOMES, listed(lib.nn_outcome_traits_of), strict=True))
VERSION = text(lib.nn_version())
