"""RSNNS: SNNS's Rprop, which computes in single precision and has no other."""

import subprocess
from pathlib import Path

import numpy as np

from .task import FIRST_RATE, RATE_MAX, REPEATS, Task, Trained


def train(task: Task) -> Trained:
    settings = [task.steps, REPEATS, task.linear_output, FIRST_RATE, RATE_MAX, len(task.x)]
    numbers = np.concatenate(
        [settings, [len(task.sizes)], task.sizes, task.start, task.x.T.ravel(), task.y.T.ravel()]
    )
    output = subprocess.check_output(
        ["Rscript", "--vanilla", Path(__file__).with_suffix(".R")], input=numbers.tobytes()
    )
    seconds, *weights = map(float, output.split())
    return Trained(np.array(weights), seconds)
