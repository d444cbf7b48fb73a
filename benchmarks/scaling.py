"""Time and peak memory as the rows grow. Each fit has its own process, which Linux measures."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from neuralnet_py import neuralnet

from .table import Table, duration

STEPS = 20
NETS = ((30, 32, 16, 1), (10, 5, 1))
ROWS = (200_000, 2_000_000)


def memory_status(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(next(line for line in lines if line.startswith(field)).split()[1])


def _measure(rows: int, inputs: int, *hidden: int) -> None:
    """Print seconds for STEPS steps, and the bytes of data, result and peak. As in scaling.R."""
    neuralnet("y ~ x", {"x": [0, 1], "y": [0, 1]}, seed=1).generalized_weights(0)
    values = np.random.default_rng(1).uniform(size=(inputs + 1, rows))
    frame = pd.DataFrame(values.T, columns=[*(f"x{at}" for at in range(inputs)), "y"], copy=False)
    before, started = memory_status("VmRSS"), time.perf_counter()
    start = neuralnet("y ~ .", frame, hidden, stepmax=STEPS, seed=1).runs[0].weights
    seconds = time.perf_counter() - started
    fit = neuralnet("y ~ .", frame, hidden, threshold=np.inf, startweights=start)
    result = (
        fit.covariate,
        fit.response,
        fit.runs[0].net_result,
        fit.generalized_weights(0).to_numpy(),
    )
    print(
        seconds, values.nbytes, sum(part.nbytes for part in result), memory_status("VmHWM") - before
    )


def run_scaling() -> None:
    table = Table(
        f"{STEPS} steps on many rows, default threads",
        "From",
        "Net        ",
        "Rows     ",
        "Time",
        "A million rows",
        "Data",
        "Result",
        "Peak growth",
        "(Growth - result) / data",
    )
    commands = {
        "R": ["Rscript", str(Path(__file__).with_suffix(".R")), str(STEPS)],
        "Python": [sys.executable, "-W", "ignore", "-m", __name__],
    }
    for language, command in commands.items():
        for net in NETS:
            for rows in ROWS:
                printed = subprocess.check_output(
                    [*command, *map(str, (rows, *net[:-1]))], text=True
                )
                seconds, data, result, peak = map(float, printed.split())
                table.row(
                    language,
                    "-".join(map(str, net)),
                    f"{rows:,}",
                    duration(seconds),
                    duration(seconds / rows * 1e6),
                    *(f"{size / 1e6:.0f} MB" for size in (data, result, peak)),
                    f"{(peak - result) / data:.1f}",
                )


if __name__ == "__main__":
    _measure(*map(int, sys.argv[1:]))
