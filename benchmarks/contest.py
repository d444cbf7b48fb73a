"""Times one call in neuralnet, the R package and Python, and checks the bytes."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from neuralnet_py import Fit, bridge, neuralnet
from neuralnet_py.bridge._fields import same_bytes
from neuralnet_py.bridge._session import r_code
from neuralnet_py.bridge._values import as_r, from_r_value

from .workloads import R_FILE

Call = dict[str, Any]  # the Python package's arguments
ROUNDS = 3
# Our calls are short, so one hiccup of the machine would be much of one. They are repeated this
# often before neuralnet's call and again after it, unless that takes longer than these seconds.
OUR_CALLS_A_SIDE, OUR_SECONDS_A_SIDE = 3, 0.25
# OpenBLAS's threads spin for this long after a product, on the cores that the next call needs.
BLAS_SPIN_SECONDS = 0.11
_OURS_ALONE = ("threads", "control")


class DifferentBytes(Exception):
    """A timing that is worthless, because the result is not neuralnet's."""


@dataclass(frozen=True)
class Result:
    """Seconds a call. `python` is None where the call has an R function in it."""

    neuralnet: float
    r: float
    python: float | None
    steps: int
    fallbacks: int


def r(name: str) -> Any:
    return r_code(R_FILE)[name]


def timed(work: Callable[[], Any], calls: int = 1) -> tuple[float, Any]:
    gc.collect()
    started = time.perf_counter()
    for _ in range(calls):
        value = work()
    return (time.perf_counter() - started) / calls, value


def fit_in_r(package: str, call: Call, calls: int = 1) -> tuple[float, Any]:
    left_out = ("seed", *(_OURS_ALONE if package == "neuralnet" else ()))
    arguments = {name.replace("_", "."): call[name] for name in call if name not in left_out}
    seconds, fit = r("timed_fit")(package, as_r(arguments), call["seed"], calls)
    return seconds[0], fit


def fit_in_python(call: Call) -> tuple[Fit, list[Any]]:
    """Do all the work that R does, which includes the generalized weights."""
    fit = neuralnet(**call)
    converged = [at for at, run in enumerate(fit.runs) if run.converged]
    return fit, [fit.generalized_weights(at) for at in converged]


def _python_agrees(real: Any, fit: Fit, generalized_weights: list[Any]) -> bool:
    expected = from_r_value(r("fit_numbers")(real))
    return (
        same_bytes(expected["result_matrix"], fit.result_matrix.to_numpy())
        and same_bytes(expected["net_result"], [run.net_result for run in fit.runs])
        and same_bytes(expected["generalized_weights"], [w.to_numpy() for w in generalized_weights])
    )


def _repeated(
    work: Callable[[], tuple[float, Any]], calls: int, pause: float
) -> tuple[list[float], Any]:
    """Give the time of each try, and the last one's value."""
    times: list[float] = []
    while len(times) < OUR_CALLS_A_SIDE and sum(times) * calls < OUR_SECONDS_A_SIDE:
        time.sleep(pause)
        seconds, value = work()
        times.append(seconds)
    return times, value


def cost_of_exact_pass(call: Call, calls: int) -> float:
    """Give its time as a multiple of the default's, from R.

    A large call's time depends on the memory that the last one left, so they swap places too.
    """
    seconds = {"exact": 0.0, "auto": 0.0}
    for name in ("exact", "auto", "auto", "exact") * (ROUNDS + 1):
        seconds[name] += fit_in_r("neuralnetc", call | {"control": {"pass": name}}, calls)[0]
    return seconds["exact"] / seconds["auto"]


def race(call: Call, calls: int = 1, in_python: bool = True) -> Result:
    """Time a call whose every repetition converges. Python borrows R's BLAS, to match its bytes."""
    in_r: list[float] = []
    from_python: list[float] = []
    pause = 0 if call.get("threads") == 1 else BLAS_SPIN_SECONDS
    for is_first_side in (True, False):
        times, ours = _repeated(lambda: fit_in_r("neuralnetc", call, calls), calls, pause)
        in_r += times
        if in_python:
            with bridge.r_arithmetic():
                times, fitted = _repeated(
                    lambda: timed(lambda: fit_in_python(call), calls), calls, pause
                )
            from_python += times
        if is_first_side:
            theirs, real = fit_in_r("neuralnet", call, calls)
    if not r("same_fits")(real, ours)[0]:
        raise DifferentBytes(f"from R, with {call}")
    if in_python and not _python_agrees(real, *fitted):
        raise DifferentBytes(f"from Python, with {call}")
    steps, fallbacks = map(int, r("step_counts")(ours))
    python = median(from_python) if in_python else None
    return Result(theirs, median(in_r), python, steps, fallbacks)
