"""Lends the embedded R's BLAS, `matprod`, `exp` and collation to the cffi core."""

import ctypes
import platform
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

from .._cffi import ffi, lib
from .._native import host as _host
from ._session import r_code, rinterface
from ._values import as_r, from_r_value

_MATPRODS = {
    "default": lib.NN_MATPROD_DEFAULT,
    "default.simd": lib.NN_MATPROD_DEFAULT_SIMD,
    "blas": lib.NN_MATPROD_BLAS,
    "internal": lib.NN_MATPROD_INTERNAL,
}


def r_arithmetic() -> AbstractContextManager[None]:
    """Inside this context, this thread's fits and predictions round as the embedded R does."""
    return _host.lend(r_host())


def r_host() -> _host.Host:
    facts = from_r_value(r_code()["arithmetic"]())
    blas = _load_blas(facts["blas"][0])
    arithmetic = ffi.new("nn_arithmetic *")
    arithmetic.matprod = _MATPRODS[facts["matprod"][0]]
    arithmetic.dgemm = ffi.cast("nn_dgemm", ctypes.cast(blas["dgemm_"], ctypes.c_void_p).value)
    arithmetic.dgemv = ffi.cast("nn_dgemv", ctypes.cast(blas["dgemv_"], ctypes.c_void_p).value)
    arithmetic.exp_is_linear_near_zero = facts["exp_is_linear_near_zero"].item()
    return _host.Host(arithmetic, _sort_labels)


@cache
def _load_blas(reported: str) -> ctypes.CDLL:
    """Open the library, already loaded, in which R's own calls find dgemm."""
    system = platform.system()
    if system == "Windows":
        return ctypes.CDLL("Rblas.dll")
    if system == "Linux" and Path(reported).is_file():
        return ctypes.CDLL(reported)  # right even where LD_PRELOAD replaced the linked BLAS
    from rpy2.situation import get_rlib_path

    # A library's handle also finds the symbols of the libraries that it links to.
    return ctypes.CDLL(get_rlib_path(rinterface().baseenv["R.home"]()[0], system))


def _sort_labels(labels: list[str]) -> list[str]:
    return list(rinterface().baseenv["sort"](as_r(labels)))
