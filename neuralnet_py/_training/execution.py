"""Where repetitions run, and how they show their progress. None of it changes a result."""

import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._model.run import Run
from .._native import host
from .._native.active_run import ActiveRun
from .._native.core import MAX_THREADS
from .._native.starts import Start
from .._native.trainer import Problem, Result, Trainer
from .._support import arguments
from .._support.optional import extra
from .lifesign import announce

_SECONDS_A_REFRESH = 0.1
_MOST = 2**31 - 1
# Enough to keep every thread busy, without holding the core's state for a million repetitions.
_BATCH = 4096


@dataclass
class Execution:
    threads: int | None = None
    n_jobs: int | None = None
    progress: bool = False
    lifesign: str = "none"
    lifesign_step: int = 1000

    def __post_init__(self) -> None:
        if self.threads is not None:
            self.threads = arguments.whole("threads", self.threads, 1, MAX_THREADS)
        if self.n_jobs is not None:
            self.n_jobs = arguments.whole("n_jobs", self.n_jobs, -_MOST, _MOST)
            if self.n_jobs == 0:
                raise ValueError("'n_jobs' must be a number of workers, or -1 for all, not 0.")
        arguments.flag("progress", self.progress)
        arguments.choice("lifesign", self.lifesign, ("none", "minimal", "full"))
        self.lifesign_step = arguments.whole("lifesign_step", self.lifesign_step, 1, _MOST)
        if self.n_jobs is not None and host.is_lent():
            raise ValueError("'n_jobs' cannot take R's arithmetic to other processes.")
        if self.lifesign != "none" and (self.progress or self.n_jobs is not None):
            raise ValueError("'lifesign' cannot be combined with 'progress' or 'n_jobs'.")

    def trainer(self, problem: Problem) -> Trainer:
        return Trainer(problem, self.threads, self.lifesign != "none")

    def run(self, trainer: Trainer, starts: Sequence[Start]) -> list[Run]:
        """Train each start to its end."""
        problem = trainer.problem
        results = self._results(trainer, starts)
        return [Run(problem.network, **result, _problem=problem) for result in results]

    def _results(self, trainer: Trainer, starts: Sequence[Start]) -> list[Result]:
        if self.n_jobs is not None:
            return self._spread(trainer.problem, starts)
        if self.lifesign != "none":
            interval = self.lifesign_step if self.lifesign == "full" else math.inf
            return [announce(trainer, starts, at, interval) for at in range(len(starts))]
        if self.progress:
            with _bar(trainer.problem.settings.stepmax * len(starts), "step") as bar:
                return _train(trainer, starts, bar)
        return _train(trainer, starts)

    def _spread(self, problem: Problem, starts: Sequence[Start]) -> list[Result]:
        with extra("parallel"):
            import joblib

        # A few tasks a worker even out the load, and the data travels once with each.
        tasks = min(len(starts), 4 * joblib.effective_n_jobs(self.n_jobs))
        edges = [len(starts) * task // tasks for task in range(tasks + 1)]
        batches = joblib.Parallel(self.n_jobs, return_as="generator" if self.progress else "list")(
            joblib.delayed(_work)(problem, starts[first:last], self.threads or 1)
            for first, last in itertools.pairwise(edges)
        )
        if not self.progress:
            return list(itertools.chain.from_iterable(batches))
        runs: list[Result] = []
        with _bar(len(starts), "rep") as bar:
            for batch in batches:
                runs += batch
                bar.update(len(batch))
        return runs


def _bar(total: float, unit: str) -> Any:
    with extra("progress"):
        from tqdm.auto import tqdm

    return tqdm(
        total=total if total < math.inf else None,
        unit=unit,
        desc="Training",
        unit_scale=unit == "step",
    )


def _work(problem: Problem, starts: Sequence[Start], threads: int) -> list[Result]:
    return _train(Trainer(problem, threads), starts)


def _train(trainer: Trainer, starts: Sequence[Start], bar: Any = None) -> list[Result]:
    runs: list[Result] = []
    for first in range(0, len(starts), _BATCH):
        batch = starts[first : first + _BATCH]
        actives, weights = zip(*map(trainer.begin, batch), strict=True)
        if bar is None:
            trainer.advance(actives)
        else:
            _advance_with_bar(trainer, actives, bar)
        runs += map(trainer.finish, actives, weights)
    return runs


def _advance_with_bar(trainer: Trainer, actives: Sequence[ActiveRun], bar: Any) -> None:
    """Advance a refresh at a time. A run that ends early takes its unused steps off the total."""
    chunk, counted = 1, dict.fromkeys(actives, 0.0)
    while counted:
        began = time.perf_counter()
        trainer.advance(list(counted), chunk)
        if time.perf_counter() - began < _SECONDS_A_REFRESH / 2:
            chunk *= 2
        reports = {active: active.report() for active in counted}
        done = sum(report.steps - counted[active] for active, report in reports.items())
        counted = {s: r.steps for s, r in reports.items() if s.outcome == "running"}
        for active, report in reports.items():
            if active not in counted and bar.total:
                bar.total -= trainer.problem.settings.stepmax - report.steps
        gradient = min(report.reached_threshold for report in reports.values())
        bar.set_postfix_str(f"max|g|={gradient:.3g}", refresh=False)
        bar.update(done)
