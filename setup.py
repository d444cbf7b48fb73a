"""Compiles the C core into one abi3 extension. The rest of the metadata is in pyproject.toml."""

import sys

from setuptools import setup

setup(
    cffi_modules=["neuralnet_py/_build.py:builder"],
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        # MSVC has neither GCC's vector extensions nor pthreads.
        "build_ext": {"compiler": "mingw32"} if sys.platform == "win32" else {},
    },
)
