"""Time and peak memory as a formula's columns grow. Each fit has its own process."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from neuralnet_py import neuralnet

from .scaling import memory_status
from .table import Table, duration

ROWS = 100
COLUMNS = (2_500, 5_000, 10_000, 20_000)
FORMULAS = ("y ~ .", "pasted", "y ~ . - id", "one factor", "y ~ . + x1:x2")


def _measure(kind: str, columns: int) -> None:
    """Print seconds to code the data and to predict it, and the peak's growth. As in columns.R."""
    neuralnet("y ~ x", {"x": ["u", "v"], "y": [0, 1]}, seed=1)
    names = [f"x{at + 1}" for at in range(columns)]
    values = np.random.default_rng(1).uniform(size=(ROWS, columns + 1))
    frame = pd.DataFrame(values, columns=[*names, "y"])
    if kind in ("y ~ . - id", "one factor"):
        frame["id"] = np.resize(["u", "v"], ROWS)
    formula = {"pasted": "y ~ " + " + ".join(names), "one factor": "y ~ ."}.get(kind, kind)
    before, started = memory_status("VmRSS"), time.process_time()
    fit = neuralnet(formula, frame, threshold=np.inf, seed=1)
    fitted = time.process_time()
    fit.predict(frame)
    print(fitted - started, time.process_time() - fitted, memory_status("VmHWM") - before)


def run_columns() -> None:
    table = Table(
        f"Formulas over many columns: {ROWS} rows, no training, processor time",
        "Formula",
        "From",
        "Columns",
        "Fit",
        "Predict",
        "Both, a column",
        "Peak growth",
    )
    commands = {
        "R": ["Rscript", str(Path(__file__).with_suffix(".R")), str(ROWS)],
        "Python": [sys.executable, "-W", "ignore", "-m", __name__],
    }
    for kind in FORMULAS:
        for language, command in commands.items():
            for columns in COLUMNS:
                printed = subprocess.check_output([*command, kind, str(columns)], text=True)
                fit, predict, peak = map(float, printed.split())
                seconds = map(duration, (fit, predict, (fit + predict) / columns))
                table.row(kind, language, f"{columns:,}", *seconds, f"{peak / 1e6:.0f} MB")


if __name__ == "__main__":
    _measure(sys.argv[1], int(sys.argv[2]))
