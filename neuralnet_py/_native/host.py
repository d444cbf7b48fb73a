"""What an embedded R lends us, so that we round, draw and sort as it does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

from .._cffi import ffi, lib
from .core import Floats, Pointer, call, callback, listed, text, view

Ask = Callable[[str, list[Floats]], Floats]  # calls base R's function of that name on matrices


class Host(NamedTuple):
    arithmetic: Pointer  # an `nn_arithmetic *`
    sort_labels: Callable[[list[str]], list[str]] = sorted  # orders a response's classes
    normals: Callable[[int, int], Floats] | None = None  # so many draws after set.seed(seed)

    @property
    def findings(self) -> list[str]:
        """Name the ways in which its arithmetic is not what the core expects."""
        pairs = zip(listed(lib.nn_finding_traits_of), self.arithmetic.found, strict=True)
        return [text(traits.name) for traits, is_found in pairs if is_found]


@cache
def probed_arithmetic(matprod: str, dgemm: int | None, dgemv: int | None, ask: Ask) -> Pointer:
    """Make an `nn_arithmetic *` from R's present `matprod` and the addresses of its BLAS."""
    arithmetic = ffi.new("nn_arithmetic *")
    arithmetic.matprod = getattr(lib, "NN_MATPROD_" + matprod.upper().replace(".", "_"))
    arithmetic.dgemm, arithmetic.dgemv = ffi.cast("nn_dgemm", dgemm), ffi.cast("nn_dgemv", dgemv)
    arithmetic.ask, arithmetic.context = ask_host, _lasting_handle(ask)
    call(lib.nn_probe_host, arithmetic)
    return arithmetic


_lasting_handle = cache(ffi.new_handle)


@callback
def ask_host(
    context: Pointer, function: Pointer, x: Pointer, y: Pointer, out: Pointer, count: int
) -> bool:
    matrices = [
        view(m.values, m.rows * m.columns).reshape(m.columns, m.rows).T for m in (x, y) if m.values
    ]
    view(out, count)[:] = ffi.from_handle(context)(text(function), matrices).ravel("F")
    return True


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
