"""What an embedded R lends us, so that we round and sort as it does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from .._cffi import ffi, lib
from .core import Pointer


class Host(NamedTuple):
    arithmetic: Pointer  # an `nn_arithmetic *`
    sort_labels: Callable[[list[str]], list[str]] = sorted  # orders a response's classes


def arithmetic(matprod: str, dgemm: int | None, dgemv: int | None, **facts: object) -> Pointer:
    """Make an `nn_arithmetic *` from R's `matprod`, the BLAS's addresses and its other fields."""
    fields = {
        "matprod": getattr(lib, "NN_MATPROD_" + matprod.upper().replace(".", "_")),
        "dgemm": ffi.cast("nn_dgemm", dgemm),
        "dgemv": ffi.cast("nn_dgemv", dgemv),
    }
    return ffi.new("nn_arithmetic *", fields | facts)


_NO_HOST = Host(ffi.new("nn_arithmetic *"))
current: ContextVar[Host] = ContextVar("host", default=_NO_HOST)


def is_lent() -> bool:
    return current.get() is not _NO_HOST


@contextmanager
def lend(host: Host) -> Iterator[None]:
    """Train, predict and describe with the host's arithmetic, in this thread."""
    token = current.set(host)
    try:
        yield
    finally:
        current.reset(token)
