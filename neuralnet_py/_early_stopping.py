"""Training that stops when the error on held-out rows no longer falls."""

import dataclasses
import math
from typing import NamedTuple

from ._core import Floats
from ._job import Start, Trainer
from ._run import Run


class Stopped(NamedTuple):
    run: Run  # at the step of lowest validation error
    errors: list[float]  # the mean validation error at each step
    exhausted: bool  # training ended unconverged before patience ran out


def train_with_patience(trainer: Trainer, judge: Trainer, start: Start, patience: int) -> Stopped:
    stepper = trainer.begin(start)
    errors: list[float] = []
    best_step, best_weights = 0, start.weights
    while stepper.outcome == "running" and len(errors) - best_step < patience:
        weights = stepper.weights()
        error = judge.describe(weights)[1].error / len(judge.job.response)
        errors.append(math.inf if math.isnan(error) else error)
        if not best_step or errors[-1] < errors[best_step - 1]:
            best_step, best_weights = len(errors), weights
        trainer.advance([stepper], 1)
    exhausted = stepper.outcome != "running" and not stepper.report().converged
    return Stopped(_run_at(trainer, start, best_step, best_weights), errors, exhausted)


def _run_at(trainer: Trainer, start: Start, step: int, weights: Floats) -> Run:
    """Report the run as if `stepmax` had ended it at this step."""
    settings = dataclasses.replace(trainer.job.settings, stepmax=1)
    once = Trainer(dataclasses.replace(trainer.job, settings=settings))
    stepper = once.begin(Start(weights))
    once.advance([stepper])
    return dataclasses.replace(once.finish(stepper, start), steps=step)
