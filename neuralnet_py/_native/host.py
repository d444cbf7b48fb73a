"""What an embedded R lends us, so that we round and sort as it does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from .._cffi import ffi
from .core import Pointer


class Host(NamedTuple):
    arithmetic: Pointer  # an `nn_arithmetic *`
    sort_labels: Callable[[list[str]], list[str]] = sorted  # orders a response's classes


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
