"""Lends the embedded R's arithmetic, random draws and collation to the cffi core."""

import ctypes
import platform
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

import numpy as np

from .._native import host
from .._native.core import Floats
from ._session import r_code, rinterface
from ._values import as_r, from_r_value


def r_arithmetic() -> AbstractContextManager[None]:
    """Inside this context, this thread's fits and predictions round and draw as the embedded R."""
    return host.lend(r_host())


def r_host() -> host.Host:
    facts = from_r_value(r_code()["arithmetic"]())
    blas = _load_blas(facts["blas"][0])
    dgemm, dgemv = (ctypes.cast(blas[name], ctypes.c_void_p).value for name in ("dgemm_", "dgemv_"))
    arithmetic = host.probed_arithmetic(facts["matprod"][0], dgemm, dgemv, _ask)
    return host.Host(arithmetic, _sort_labels, _normals)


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


def _ask(function: str, matrices: list[Floats]) -> Floats:
    return np.array(rinterface().baseenv[function](*map(as_r, matrices)), np.float64)


def _normals(seed: int, count: int) -> Floats:
    return np.array(r_code()["normals"](seed, float(count)), np.float64)
