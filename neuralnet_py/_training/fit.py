"""The public face of a trained network."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from numpy.typing import DTypeLike

from .._model import report
from .._model.file import reader, writer
from .._model.model import Model, Rep, Reps
from .._model.run import Run
from .._native.diagnosis import diagnose
from .._native.starts import Start
from .._support.warnings import warn
from .execution import Execution

if TYPE_CHECKING:
    import onnx
    import pandas as pd
    from matplotlib.axes import Axes

Path = str | os.PathLike[str]


class Fit(Model):
    """A trained network: what `neuralnet`, `train`, `cv_neuralnet` and `load` return.

    Methods with `rep` use that position of `runs`, converged or not. By default they use the first
    usable run, and with "best" the usable run of lowest error, on the validation rows if there are
    any. A fit pickles whole, and later releases read the pickle.

    Attributes:
        runs: Every repetition, converged or not.
        algorithm, decay, scale: As they were in training.
        formula: None for a fit to arrays.
        index: The labels of the rows that were used, if they had any.
        default_rep: "mean" where `predict` averages the repetitions by default.
        cv: What `cv_neuralnet` tried; None for other fits.
    """

    __module__ = "neuralnet_py"  # what pickles call it

    @property
    def result_matrix(self) -> "pd.DataFrame":
        """neuralnet's table: a column for each usable repetition, under its place in `runs`."""
        return report.result_matrix(self)

    def summary(self) -> "pd.DataFrame":
        """Tabulate how each repetition ended, in a frame with a row for each."""
        return report.summary(self.runs)

    def resume(
        self,
        stepmax: float,
        *,
        threads: int | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> "Fit":
        """Go on where each run ran out of steps.

        Args:
            stepmax: The new limit, counting from the start.
            threads, n_jobs, progress: As in `train`.

        Returns:
            The fit that this `stepmax` would have given from the start. This one stays as it is.
        """
        execution, earlier = Execution(threads, n_jobs, progress), self.training.settings
        stopped = {at: run for at, run in enumerate(self.runs) if run.resumable}
        if any(run._state is None for run in stopped.values()):
            raise ValueError("A fit that came from R cannot be resumed. Resume it there.")
        if any(run.edited for run in stopped.values()):
            raise ValueError(
                "The weights have been edited, so training cannot go on as if it had not stopped. "
                "Train from them, with startweights=[run.weights for run in fit.runs]."
            )
        problem = replace(self.training, settings=replace(earlier, stepmax=stepmax))
        trainer = execution.trainer(problem)
        if stepmax < earlier.stepmax:
            raise ValueError(
                f"'stepmax' counts from the start, so it must be at least {earlier.stepmax:.0f}."
            )
        starts = [Start(run.flat_startweights, state=run._state) for run in stopped.values()]
        resumed = dict(zip(stopped, execution.run(trainer, starts) if starts else [], strict=True))
        runs = [
            resumed.get(at) or replace(run, flat_weights=run.flat_weights.copy(), _problem=problem)
            for at, run in enumerate(self.runs)
        ]
        warn_of_endings(runs)
        return replace(self, runs=runs, problem=problem)

    def save(self, path: Path) -> None:
        """Write the model file, which `load` and R's `read_model` read.

        It holds no training data. A file that is already there is replaced only once the new one
        has been read back and found to predict the same.

        Raises:
            ValueError: The fit needs Python code, such as a custom activation. Pickle it.
        """
        writer.save(self, path)

    def to_onnx(
        self,
        path: Path | None = None,
        rep: Reps = None,
        *,
        inputs: Literal["columns", "matrix"] | None = None,
        dtype: DTypeLike = "float64",
    ) -> "onnx.ModelProto":
        """Export the model, from raw columns to `outputs` and a classifier's `label` and
        `probabilities`. docs/onnx.md describes the graph.

        Args:
            path: Where to write it, if anywhere.
            rep: As in `predict`.
            inputs: "columns" for a tensor for each raw column, or "matrix" for one matrix of coded
                inputs. By default a matrix if the columns need no coding.
            dtype: "float64" or "float32", for the numbers that go in and come out.

        Raises:
            ValueError: The fit needs Python code, such as a custom activation.
        """
        from .._model.onnx.export import export

        return export(self, self.chosen(rep), path, inputs, dtype)

    def confidence_intervals(self, alpha: float = 0.05, rep: Rep = None) -> "pd.DataFrame":
        """Give normal intervals for the weights, from their sandwich covariance.

        They assume that training reached a minimum, so train with a small `threshold`.

        Args:
            alpha: One minus the confidence level.
            rep: The repetition. A fit that predicts a mean of repetitions needs one.

        Returns:
            A row for each weight, with its `estimate`, `std_error`, `lower` and `upper`. A fixed
            weight has NaN in the last three. `attrs["nic"]` is the network information criterion.

        Raises:
            ValueError: The data do not identify the weights, or over 5,000 of them are free.
        """
        from .._model.intervals import confidence_intervals

        return confidence_intervals(self, alpha, rep)

    def covariance(self, rep: Rep = None) -> "pd.DataFrame":
        """Give the weights' sandwich covariance, with 0 for the fixed ones.

        It takes `rep`, and fails, as `confidence_intervals` does.
        """
        from .._model.intervals import covariance

        return covariance(self, rep)

    def plot(self, rep: Rep = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the network: blue for a positive weight, orange for a negative, wide for a large.

        Numbers are written where they fit. The picture goes on `ax`, or else on a new figure.
        """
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
        """Draw one output's slope in one input, each by name or position, at each training row.

        For a probability that is the generalized weight, the slope of its log-odds.
        """
        from .._model.plots import plot_generalized_weights

        return plot_generalized_weights(self, covariate, response, rep, ax)

    def plot_cv(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw `cv_neuralnet`'s cross-validated loss against the decay, with a line for each size.

        Args:
            ax: The axes to draw on; by default those of a new figure.
        """
        from .._model.search_plot import plot_search

        if self.cv is None:
            raise ValueError("This fit has no search to plot. Train it with cv_neuralnet().")
        return plot_search(self.cv, ax)

    def _repr_html_(self) -> str:
        return report.as_html(self)

    def __repr__(self) -> str:
        return report.describe(self)


def warn_of_endings(runs: Sequence[Run]) -> None:
    for message, category in diagnose(runs):
        warn(message, category)


def load(path: Path) -> Fit:
    """Read a model that `Fit.save` or R's `write_model` wrote.

    Raises:
        ModelFileError: The file is damaged, of a newer version, or no model file.
    """
    return Fit(**vars(reader.load(path)))
