"""Compiles the C core into one abi3 extension. The rest of the metadata is in pyproject.toml."""

import re
import sys
from pathlib import Path

from setuptools import setup

HEADER = Path("csrc/neuralnet_core.h").read_text(encoding="utf-8")

setup(
    version=re.findall(r'#define NN_VERSION "(.*)"', HEADER)[0],
    cffi_modules=["neuralnet_py/_build.py:builder"],
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        # MSVC has neither GCC's vector extensions nor pthreads.
        "build_ext": {"compiler": "mingw32"} if sys.platform == "win32" else {},
    },
)
