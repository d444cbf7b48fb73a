"""What surrounds the loop: a tiny fit, prediction, `minimize`, and loading the packages."""

import subprocess
import sys
from statistics import median

import numpy as np

from neuralnet_py import bridge, minimize, neuralnet
from neuralnet_py.bridge._fields import same_bytes
from neuralnet_py.bridge._values import as_r, from_r_value

from .contest import ROUNDS, DifferentBytes, fit_in_r, r, race, timed
from .table import Table, duration, times
from .workloads import XOR, generated


def _predictions(rows: int, calls: int) -> tuple[float, float, float]:
    shape = (13, 5, 3, 1)
    call = generated("", 500, shape, True, 1).call() | {"seed": 1, "threshold": 0.5}
    newdata = generated("", rows, shape, True, 2).call()["data"]
    r_newdata = as_r(newdata)
    real, ours = fit_in_r("neuralnet", call)[1], fit_in_r("neuralnetc", call)[1]
    rounds = []
    with bridge.r_arithmetic():
        fit = neuralnet(**call)
        for _ in range(2 * ROUNDS + 1):
            theirs, expected = r("timed_prediction")(real, r_newdata, calls)
            in_r, from_r = r("timed_prediction")(ours, r_newdata, calls)
            in_python, from_python = timed(lambda: fit.predict(newdata), calls)
            if not (
                r("same_bytes")(expected, from_r)[0]
                and same_bytes(from_r_value(expected), from_python)
            ):
                raise DifferentBytes(f"in predicting {rows} rows")
            rounds.append((theirs[0], in_r[0], in_python))
    theirs, in_r, in_python = map(median, zip(*rounds, strict=True))
    return theirs, in_r, in_python


def _cost_of_threads_in_forks() -> float:
    call = generated("", 4000, (20, 8, 1), True, 1).call() | {"threshold": 0, "stepmax": 10_000}
    del call["linear_output"]
    rounds = [
        [r("timed_in_forks")(as_r(call | {"threads": threads}), 1)[0] for threads in (None, 1)]
        for _ in range(ROUNDS)
    ]
    by_default, on_one = map(median, zip(*rounds, strict=True))
    return float(by_default / on_one)


def _extra_seconds(program: list[str], code: str, without: str) -> float:
    """Take turns, so that both see the machine in the same state."""

    def seconds(text: str) -> float:
        return timed(lambda: subprocess.run([*program, text], check=True))[0]

    return median(seconds(code) - seconds(without) for _ in range(9))


def run_around() -> None:
    table = Table("Around the loop", f"{'Call':36}", "neuralnet", "From R", "From Python")
    tiny = race(XOR.call() | {"seed": 1}, calls=100)
    rows = {
        f"XOR, {tiny.steps} steps": (tiny.neuralnet, tiny.r, tiny.python or np.nan),
        "predict, 13-5-3-1, one row": _predictions(1, 2000),
        "predict, 13-5-3-1, a million rows": _predictions(1_000_000, 2),
    }
    for name, (theirs, in_r, in_python) in rows.items():
        table.row(name, duration(theirs), times(theirs / in_r), times(theirs / in_python))

    fixed = (1.0, np.ones(10))
    seconds, result = timed(lambda: minimize(lambda _: fixed, np.zeros(10), "rprop+", stepmax=1e5))
    print(f"\n`minimize` adds {duration(seconds / result.nfev)} a step to its objective.")
    cost = times(_cost_of_threads_in_forks())
    print(f"With every core taken by `mclapply`, default threads take {cost} one thread's time.")
    library = _extra_seconds(["Rscript", "-e"], "library(neuralnetc)", "invisible(0)")
    imported = _extra_seconds([sys.executable, "-c"], "import neuralnet_py", "import numpy")
    print(f"`library(neuralnetc)` takes {duration(library)}.")
    print(f"`import neuralnet_py` takes {duration(imported)} more than NumPy does.")
