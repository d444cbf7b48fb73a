"""Starts the embedded R, and loads the bridge's R code into it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_R_FILES = ("values.R", "from-r.R", "to-r.R", "oracle.R")
_CONDA = "`conda install -c conda-forge rpy2 r-neuralnet` installs R, rpy2 and neuralnet together."
_HOW_TO_INSTALL = {
    "neuralnet": f'In R, run install.packages("neuralnet"). {_CONDA}',
    "neuralnetc": "In a clone of neuralnet-py, run `R CMD INSTALL rpkg`.",
}


@cache
def rinterface() -> Any:
    """Return rpy2's low-level interface, which no conversion rule of the caller's can alter."""
    try:
        import rpy2
    except ImportError as error:
        raise ImportError(
            f"The bridge needs R and rpy2. Install R, then run `pip install rpy2`. {_CONDA}"
        ) from error
    try:
        import rpy2.rinterface

        rpy2.rinterface.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise ImportError(
            f"The bridge needs R, which rpy2 could not start ({error}). Install R, and put it on "
            f"the PATH or set R_HOME. {_CONDA}"
        ) from error
    return rpy2.rinterface


def has_package(name: str) -> bool:
    return bool(rinterface().baseenv["requireNamespace"](name, quietly=True)[0])


def missing_package(name: str) -> ImportError:
    return ImportError(f"The bridge needs the R package {name}. {_HOW_TO_INSTALL[name]}")


def require_package(name: str) -> None:
    """Load an R package's namespace, or say how to install it."""
    if not has_package(name):
        raise missing_package(name)


def r_function(package: str, name: str) -> Any:
    require_package(package)
    return rinterface().baseenv["getExportedValue"](package, name)


@cache
def r_code(*files: Path) -> Any:
    """Return an R environment with the bridge's functions, and those of `files`."""
    require_package("neuralnet")
    base = rinterface().baseenv
    # Below the base environment, so that nothing in the user's workspace masks a function.
    environment = base["new.env"](parent=base)
    for file in (*(Path(__file__).with_name(name) for name in _R_FILES), *files):
        base["sys.source"](str(file), environment)
    return environment


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C stop a long R call, in which rpy2 would swallow the KeyboardInterrupt."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    set_time_limit = rinterface().baseenv["setTimeLimit"]
    interrupted = False

    def stop_r(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        set_time_limit(elapsed=1e-3, transient=True)

    previous = signal.signal(signal.SIGINT, stop_r)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if interrupted:
            set_time_limit()
            raise KeyboardInterrupt
