"""Finding the step at which the error on held-out rows is lowest."""

import math
from typing import Any

import numpy as np

from .._design.labels import Codes
from .._native.core import Flags
from .._native.trainer import Start, Trainer


def hold_out(strata: Codes, share: float, random: Any) -> Flags:
    """Flag a share of each stratum, rounded down so that a rare class stays in training."""
    order = np.lexsort((random.permutation(len(strata)), strata))
    counts = np.bincount(strata)
    ends_of_held = np.cumsum(counts) - counts + np.floor(share * counts)
    held = np.empty(len(strata), np.bool_)
    held[order] = np.arange(len(strata)) < ends_of_held[strata[order]]
    return held


def validation_errors(trainer: Trainer, judge: Trainer, start: Start, patience: int) -> list[float]:
    """Give the judge's mean error at each step, until `patience` steps have not lowered it."""
    active = trainer.begin(start)
    errors: list[float] = []
    best = 0
    while active.outcome == "running" and len(errors) - best <= patience:
        error = judge.describe(active.weights())[1].error / len(judge.problem.response)
        errors.append(math.inf if math.isnan(error) else error)
        # One output that rounds to 1 makes the error infinite, which says nothing of progress.
        if errors[-1] < errors[best] or errors[best] == math.inf:
            best = len(errors) - 1
        trainer.advance([active], 1)
    return errors


def best_step(errors: list[float]) -> int:
    """Count from 1. If no error was finite, the last step is the best guess."""
    lowest = min(errors)
    return errors.index(lowest) + 1 if lowest < math.inf else len(errors)
