"""The time to reach the default threshold: neuralnet's rprop+ beside our L-BFGS."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from neuralnet_py.bridge._session import r_code
from neuralnet_py.bridge._values import as_r

from ..table import Table, duration, mean_and_worst, times
from ..workloads import Matrix, Workload

SEEDS = range(1, 6)
# Once standardised, raw Boston is scaled Boston. The generated data would take neuralnet too long.
LEFT_OUT = "Boston raw", "generated"


def standardised(values: Matrix) -> Matrix:
    spreads = values.std(axis=0, ddof=1)
    return (values - values.mean(axis=0)) / np.where(spreads > 0, spreads, 1)


def run_convergence(workloads: Sequence[Workload]) -> None:
    converge = r_code(Path(__file__).with_suffix(".R"))["converge"]
    parts = "converged", "steps", "error", "time"
    columns = [f"{rule} {part}" for rule in ("rprop+", "lbfgs") for part in parts]
    table = Table("L-BFGS to the threshold, medians", "Workload", *columns, "Faster by")
    ratios = []
    for raw in (workload for workload in workloads if workload.name not in LEFT_OUT):
        y = standardised(raw.y) if raw.linear_output else raw.y
        call = dataclasses.replace(raw, x=standardised(raw.x), y=y).call()
        arguments = as_r({name.replace("_", "."): value for name, value in call.items()})
        cells, seconds = [], []
        for is_ours in (False, True):
            runs = np.array([list(converge(arguments, seed, is_ours)) for seed in SEEDS])
            steps, error, time = np.median(runs[:, 1:], axis=0)
            cells += [f"{runs[:, 0].sum():.0f} of {len(runs)}", f"{steps:.0f}", f"{error:.3g}"]
            cells.append(duration(time))
            seconds.append(time)
        ratios.append(seconds[0] / seconds[1])
        table.row(raw.name.removesuffix(" scaled"), *cells, times(ratios[-1]))
    table.row("geometric mean", *[""] * len(columns), mean_and_worst(ratios))
