"""The public face of a trained network."""

import dataclasses
import os
from typing import TYPE_CHECKING

from .._model import report
from .._model.file import reader
from .._model.model import Model, Rep
from .._native.trainer import Start
from .advice import warn_of_outcomes
from .execution import Execution

if TYPE_CHECKING:
    import onnx
    import pandas as pd
    from matplotlib.axes import Axes

Path = str | os.PathLike[str]


class Fit(Model):
    """What `neuralnet`, `train` and `load` return.

    Methods with `rep` use that position of `runs`, converged or not. By default they use the first
    converged run, and with "best" the converged run of lowest error.

    Attributes:
        runs: Every repetition, converged or not.
        formula: None for a fit to arrays.
        index: The training data's row labels, if it had any.
    """

    @property
    def result_matrix(self) -> "pd.DataFrame":
        """neuralnet's table: a column for each converged repetition, under its place in `runs`."""
        return report.result_matrix(self)

    def summary(self) -> "pd.DataFrame":
        """Tabulate how each repetition ended."""
        return report.summary(self.runs)

    def resume(
        self,
        stepmax: float,
        *,
        threads: int | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> "Fit":
        """Give the fit that this `stepmax` would have given, by going on where each run stopped."""
        execution, earlier = Execution(threads, n_jobs, progress), self.training.settings
        if any(run.outcome == "stepmax" and run._state is None for run in self.runs):
            raise ValueError("A fit that came from R cannot be resumed. Resume it there.")
        problem = dataclasses.replace(
            self.training, settings=dataclasses.replace(earlier, stepmax=stepmax)
        )
        trainer = execution.trainer(problem)
        if stepmax < earlier.stepmax:
            raise ValueError(
                f"'stepmax' counts from the start, so it must be at least {earlier.stepmax:.0f}."
            )
        stopped = {at: run for at, run in enumerate(self.runs) if run._state is not None}
        starts = [Start(run.flat_startweights, run._state) for run in stopped.values()]
        resumed = dict(zip(stopped, execution.run(trainer, starts) if starts else [], strict=True))
        runs = [resumed.get(at, run) for at, run in enumerate(self.runs)]
        warn_of_outcomes(runs, earlier.algorithm)
        return dataclasses.replace(self, runs=runs, problem=problem)

    def save(self, path: Path) -> None:
        """Write the model file, which `load` and R's `read_model` read."""
        from .._model.file.writer import save

        save(self, path)

    def to_onnx(self, path: Path | None = None, rep: Rep = None) -> "onnx.ModelProto":
        """Export the network from its coded inputs to its outputs, and write it if given a path."""
        from .._model.onnx import export

        return export(self, self.run(rep), path)

    def plot(self, rep: Rep = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the network with its weights."""
        from .._model.plots import plot_network

        return plot_network(self, self.run(rep), ax)

    def plot_trace(self, rep: Rep = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the error and the largest gradient by step, by default for every repetition."""
        from .._model.plots import plot_trace

        return plot_trace(self.runs if rep is None else [self.run(rep)], ax)

    def plot_generalized_weights(
        self,
        covariate: str | int = 0,
        response: str | int = 0,
        rep: Rep = None,
        *,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw one output's generalized weights against one input, each by name or position."""
        from .._model.plots import plot_generalized_weights

        return plot_generalized_weights(self, covariate, response, rep, ax)

    def __repr__(self) -> str:
        return report.describe(self)


def load(path: Path) -> Fit:
    """Read a model that `Fit.save` or R's `write_model` wrote.

    Raises:
        ModelFileError: The file is damaged, of a newer version, or no model file.
    """
    return Fit(**vars(reader.load(path)))
