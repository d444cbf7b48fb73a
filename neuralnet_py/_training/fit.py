"""A trained network."""

import dataclasses
import functools
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._design.coding import Coding, Response
from .._design.data import is_frame
from .._model import report as _report
from .._model.run import Run, lowest_error
from .._native.core import Floats
from .._native.job import Job, Start, Trainer
from .._support import arguments as _arguments
from .advice import warn_of_outcomes
from .schedule import Schedule

if TYPE_CHECKING:
    import onnx
    import pandas as pd
    from matplotlib.axes import Axes

Rep = int | Literal["best"] | None
Path = str | os.PathLike[str]


class NotConvergedError(RuntimeError):
    """A converged repetition was needed, and there is none."""


@functools.lru_cache(maxsize=1)  # slow to build, and the same for every repetition
def _name_pairs(outputs: tuple[str, ...], inputs: tuple[str, ...]) -> "pd.MultiIndex":
    import pandas as pd

    return pd.MultiIndex.from_product([outputs, inputs], names=["output", "input"])


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `neuralnet`, `train` and `load` return.

    Methods with `rep` use that position of `runs`, converged or not. By default they use the first
    converged run, and with "best" the converged run of lowest error.

    Attributes:
        runs: Every repetition, converged or not.
        formula: None for a fit to arrays.
        index: The training data's row labels, if it had any.
    """

    runs: Sequence[Run]
    _coding: Coding
    _response: Response
    algorithm: str | None = None
    formula: str | None = None
    index: Any = None
    _job: Job | None = None

    @property
    def converged(self) -> bool:
        """Whether any repetition converged."""
        return any(run.converged for run in self.runs)

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.runs[0].network.sizes[1:-1]

    @property
    def input_names(self) -> list[str]:
        return list(self._coding.names)

    @property
    def output_names(self) -> list[str]:
        return list(self._response.names)

    @property
    def weight_names(self) -> list[str]:
        """neuralnet's names for the weights, in their flat order."""
        return self.runs[0].network.weight_names(self._coding.names, self._response.names)

    @property
    def weights(self) -> list[list[Floats]]:
        """The layers' matrices for each converged repetition."""
        return [run.weights for run in self.runs if run.converged]

    @property
    def covariate(self) -> Floats:
        """The coded predictors that the network was trained on."""
        return self._training.covariate

    @property
    def response(self) -> Floats:
        """The coded targets that the network was trained on."""
        return self._training.response

    @property
    def result_matrix(self) -> "pd.DataFrame":
        """neuralnet's table: a column for each converged repetition, under its place in `runs`."""
        return _report.result_matrix(self)

    def summary(self) -> "pd.DataFrame":
        """Tabulate how each repetition ended."""
        return _report.summary(self.runs)

    def run(self, rep: Rep = None) -> Run:
        """Pick a repetition."""
        if rep is not None and not isinstance(rep, str):
            return self.runs[_arguments.whole("rep", rep, -len(self.runs), len(self.runs) - 1)]
        if rep is not None:
            _arguments.choice("rep", rep, ["best"])
        converged = (run for run in self.runs if run.converged)
        run = min(converged, key=lowest_error, default=None) if rep else next(converged, None)
        if run is None:
            raise NotConvergedError(
                "No repetition converged. Go on with fit.resume(stepmax=...), or pass rep=0 to "
                "use the weights as they are."
            )
        return run

    def predict(
        self,
        newdata: Any = None,
        rep: Rep = None,
        all_units: bool = False,
        type: Literal["response", "prob", "class"] = "response",
    ) -> Any:
        """Apply the network to new data, or by default to the training data.

        Columns are matched by name, and by position only where none has a predictor's name.

        Returns:
            For "response", the outputs as rows x outputs. For "prob", a frame with each class's
            share of the outputs. For "class", a `pandas.Categorical` of the largest. With
            `all_units`, a list of the inputs and each layer's values.
        """
        run = self.run(rep)
        _arguments.choice("type", type, ("response", "prob", "class"))
        if _arguments.flag("all_units", all_units) and type != "response":
            raise ValueError("'all_units' goes only with type='response'.")
        inputs = self.covariate if newdata is None else self._coding.apply(newdata)
        layers = run.network.predict(run.flat_weights, inputs, all_units)
        if all_units:
            is_matrix = isinstance(inputs, np.ndarray)
            return [np.array(inputs) if is_matrix else np.column_stack(list(inputs)), *layers]
        if type == "response":
            return layers[0]
        if not self._response.kind and not self._has_binary_targets:
            raise ValueError(f"'type' {type!r} needs a categorical, logical or 0/1 response.")
        if type == "class":
            return self._response.classes(layers[0])
        index = self.index if newdata is None else newdata.index if is_frame(newdata) else None
        return self._response.probabilities(layers[0], index)

    def residuals(self, rep: Rep = None) -> Floats:
        """Give the targets minus the outputs, on the training data."""
        return np.asarray(self.response - self.predict(rep=rep))

    def coef(self, rep: Rep = None) -> "pd.Series":
        """Give the weights under neuralnet's names."""
        import pandas as pd

        return pd.Series(self.run(rep).flat_weights, self.weight_names, name="weight", copy=True)

    def generalized_weights(self, rep: Rep = None) -> "pd.DataFrame":
        """Give each output's change in log-odds with each input, at each training row.

        The columns are (output, input) pairs, in neuralnet's order.
        """
        import pandas as pd

        columns = _name_pairs(tuple(self.output_names), tuple(self.input_names))
        values = np.empty((len(self.covariate), len(columns)), order="F")
        Trainer(self._training).describe(self.run(rep).flat_weights, values)
        return pd.DataFrame(values, self.index, columns.view(), copy=False)

    def resume(
        self,
        stepmax: float,
        *,
        threads: int | None = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> "Fit":
        """Give the fit that this `stepmax` would have given, by going on where each run stopped."""
        schedule, earlier = Schedule(threads, n_jobs, progress), self._training.settings
        if any(run.outcome == "stepmax" and run._state is None for run in self.runs):
            raise ValueError("A fit that came from R cannot be resumed. Resume it there.")
        job = dataclasses.replace(
            self._training, settings=dataclasses.replace(earlier, stepmax=stepmax)
        )
        trainer = schedule.trainer(job)
        if stepmax < earlier.stepmax:
            raise ValueError(
                f"'stepmax' counts from the start, so it must be at least {earlier.stepmax:.0f}."
            )
        stopped = {at: run for at, run in enumerate(self.runs) if run._state is not None}
        starts = [Start(run.flat_startweights, run._state) for run in stopped.values()]
        resumed = dict(zip(stopped, schedule.run(trainer, starts) if starts else [], strict=True))
        runs = [resumed.get(at, run) for at, run in enumerate(self.runs)]
        warn_of_outcomes(runs, earlier.algorithm)
        return dataclasses.replace(self, runs=runs, _job=job)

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

    @property
    def _has_binary_targets(self) -> bool:
        return bool(np.isin(self.response, (0, 1)).all()) if self._job else self._response.binary

    @property
    def _training(self) -> Job:
        if self._job is None:
            raise ValueError("This fit has no training data, as after load(). Pickle keeps it.")
        return self._job

    def __repr__(self) -> str:
        return _report.describe(self)
