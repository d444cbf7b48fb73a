"""A trained network as plain data."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .._design.coding import Coding, Response
from .._design.data import is_frame
from .._native.core import Floats
from .._native.network import Network
from .._native.trainer import Problem, Trainer
from .._support import arguments
from .run import Run, lowest_error

if TYPE_CHECKING:
    import pandas as pd

Rep = int | Literal["best"] | None


class NotConvergedError(RuntimeError):
    """A converged repetition was needed, and there is none."""


@functools.lru_cache(maxsize=1)  # slow to build, and the same for every repetition
def _name_pairs(outputs: tuple[str, ...], inputs: tuple[str, ...]) -> "pd.MultiIndex":
    import pandas as pd

    return pd.MultiIndex.from_product([outputs, inputs], names=["output", "input"])


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Model:
    """The part of a `Fit` that the model file, ONNX, plots and tables work on."""

    runs: Sequence[Run]
    coding: Coding
    response_coding: Response
    algorithm: str | None = None
    formula: str | None = None
    index: Any = None
    problem: Problem | None = None

    @property
    def converged(self) -> bool:
        """Whether any repetition converged."""
        return any(run.converged for run in self.runs)

    @property
    def network(self) -> Network:
        return self.runs[0].network

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.network.sizes[1:-1]

    @property
    def input_names(self) -> list[str]:
        return list(self.coding.names)

    @property
    def output_names(self) -> list[str]:
        return list(self.response_coding.names)

    @property
    def weight_names(self) -> list[str]:
        """neuralnet's names for the weights, in their flat order."""
        return self.network.weight_names(self.coding.names, self.response_coding.names)

    @property
    def weights(self) -> list[list[Floats]]:
        """The layers' matrices for each converged repetition."""
        return [run.weights for run in self.runs if run.converged]

    @property
    def covariate(self) -> Floats:
        """The coded predictors that the network was trained on."""
        return self.training.covariate

    @property
    def response(self) -> Floats:
        """The coded targets that the network was trained on."""
        return self.training.response

    def run(self, rep: Rep = None) -> Run:
        """Pick a repetition."""
        if rep is not None and not isinstance(rep, str):
            return self.runs[arguments.whole("rep", rep, -len(self.runs), len(self.runs) - 1)]
        if rep is not None:
            arguments.choice("rep", rep, ["best"])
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
        arguments.choice("type", type, ("response", "prob", "class"))
        if arguments.flag("all_units", all_units) and type != "response":
            raise ValueError("'all_units' goes only with type='response'.")
        inputs = self.covariate if newdata is None else self.coding.apply(newdata)
        layers = run.network.predict(run.flat_weights, inputs, all_units)
        if all_units:
            is_matrix = isinstance(inputs, np.ndarray)
            return [np.array(inputs) if is_matrix else np.column_stack(list(inputs)), *layers]
        if type == "response":
            return layers[0]
        if not self.response_coding.kind and not self.has_binary_targets:
            raise ValueError(f"'type' {type!r} needs a categorical, logical or 0/1 response.")
        if type == "class":
            return self.response_coding.classes(layers[0])
        index = self.index if newdata is None else newdata.index if is_frame(newdata) else None
        return self.response_coding.probabilities(layers[0], index)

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
        Trainer(self.training).describe(self.run(rep).flat_weights, values)
        return pd.DataFrame(values, self.index, columns.view(), copy=False)

    @property
    def has_binary_targets(self) -> bool:
        return (
            bool(np.isin(self.response, (0, 1)).all())
            if self.problem
            else self.response_coding.binary
        )

    @property
    def training(self) -> Problem:
        if self.problem is None:
            raise ValueError("This fit has no training data, as after load(). Pickle keeps it.")
        return self.problem
