"""A trained network as plain data."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from .._design.coding import Coding, Response
from .._design.data import is_frame
from .._design.plain import from_plain, to_plain
from .._native.core import Floats
from .._native.network import Network
from .._native.table import Matrix
from .._native.trainer import Problem, Trainer
from .._support import arguments
from .._support.warnings import warn
from . import state
from .run import Run, lowest_error, plain_run
from .search import Search
from .weights import WeightViews

if TYPE_CHECKING:
    import pandas as pd

Rep = int | Literal["best"] | None
Reps = Rep | Literal["mean"] | Sequence[int]


class NotConvergedError(RuntimeError):
    """No repetition is usable, and the call named none with `rep`."""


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
    decay: float = 0.0
    scale: bool = False
    default_rep: Literal["mean"] | None = None
    cv: Search | None = None
    weighted: bool = False  # whether training had case weights

    @property
    def converged(self) -> bool:
        """Whether any repetition converged."""
        return any(run.converged for run in self.runs)

    @property
    def network(self) -> Network:
        """The shape and the functions that all repetitions share."""
        return self.runs[0].network

    @property
    def hidden(self) -> tuple[int, ...]:
        """The units in each hidden layer."""
        return self.network.sizes[1:-1]

    @property
    def input_names(self) -> list[str]:
        """The coded predictors' names."""
        return list(self.coding.names)

    @property
    def output_names(self) -> list[str]:
        """The responses' names, or the classes'."""
        return list(self.response_coding.names)

    @property
    def weight_names(self) -> list[str]:
        """neuralnet's names for the weights, in their flat order."""
        return self.network.weight_names(self.coding.names, self.response_coding.names)

    @property
    def weights(self) -> list[list[Floats]]:
        """The layers' matrices for each usable repetition. Editing them edits the fit."""
        return WeightViews(run.weights for run in self.runs if run.usable)

    @property
    def covariate(self) -> Floats:
        """The coded predictors that the network was trained on."""
        return self.training.covariate

    @property
    def response(self) -> Floats:
        """The coded targets that the network was trained on."""
        return self.training.response

    def run(self, rep: Rep = None) -> Run:
        """Pick one repetition.

        Args:
            rep: A position in `runs`, or "best". By default the first usable run.

        Raises:
            NotConvergedError: No run is usable, and `rep` is no position.
        """
        if rep is None:
            return next(self._usable())
        if isinstance(rep, str):
            arguments.choice("rep", rep, ["best"])
            return min(self._usable(), key=lowest_error)
        return self.runs[arguments.whole("rep", rep, -len(self.runs), len(self.runs) - 1)]

    def chosen(self, rep: Reps = None) -> list[Run]:
        """Pick the repetitions that `predict` averages, given its `rep`."""
        wanted: Any = self.default_rep if rep is None else rep
        if isinstance(wanted, str) and arguments.choice("rep", wanted, ["best", "mean"]) == "mean":
            return list(self._usable())
        if not isinstance(wanted, (list, tuple, range)) and not getattr(wanted, "ndim", 0):
            return [self.run(wanted)]
        if not (positions := arguments.vector("rep", wanted).tolist()):
            raise ValueError("'rep' names no repetition.")
        return list(map(self.run, positions))

    def _usable(self) -> Iterator[Run]:
        if not any(run.usable for run in self.runs):
            raise NotConvergedError(
                "No repetition converged. Go on with fit.resume(stepmax=...), or pass rep=0 to "
                "use the weights as they are."
            )
        return (run for run in self.runs if run.usable)

    @overload
    def predict(
        self,
        newdata: object = None,
        rep: Reps = None,
        all_units: Literal[False] = False,
        type: Literal["response"] = "response",
    ) -> Floats: ...
    @overload
    def predict(
        self, newdata: object = None, rep: Rep = None, *, all_units: Literal[True]
    ) -> list[Floats]: ...
    @overload
    def predict(
        self, newdata: object = None, rep: Reps = None, *, type: Literal["prob"]
    ) -> "pd.DataFrame": ...
    @overload
    def predict(
        self, newdata: object = None, rep: Reps = None, *, type: Literal["class"]
    ) -> "pd.Categorical": ...
    @overload
    def predict(
        self,
        newdata: object = None,
        rep: Reps = None,
        all_units: bool = False,
        type: Literal["response", "prob", "class"] = "response",
    ) -> Any: ...
    def predict(
        self,
        newdata: Any = None,
        rep: Reps = None,
        all_units: bool = False,
        type: Literal["response", "prob", "class"] = "response",
    ) -> Any:
        """Apply the network to new data.

        Args:
            newdata: A frame, an array or one row; by default the training data. Columns that have
                names are matched by them.
            rep: A position in `runs`, "best", or for an average several positions or "mean".
            all_units: Whether to give every layer's values, of one repetition.
            type: "response", "prob" or "class".

        Returns:
            For "response", the outputs as rows x outputs. For "prob", a frame with each class's
            share of the outputs. For "class", a `pandas.Categorical` of the largest. With
            `all_units`, a list of the inputs and each layer's values.
        """
        runs = self.chosen(rep)
        arguments.choice("type", type, ("response", "prob", "class"))
        if arguments.flag("all_units", all_units) and (type != "response" or len(runs) > 1):
            raise ValueError("'all_units' needs type='response' and one 'rep', such as rep=0.")
        if type != "response" and not (self.response_coding.kind or self.has_binary_targets):
            raise ValueError(
                f"'type' {type!r} needs a categorical, logical or 0/1 response. For numbers that "
                "name classes, train on a categorical, or write factor(y) in the formula."
            )
        inputs = self.covariate if newdata is None else self.coding.apply(newdata)
        if all_units:
            layers = self.network.predict(runs[0].flat_weights, inputs, all_units)
            return [_copy_as_matrix(inputs), *layers]
        outputs = mean_outputs(runs, inputs)
        if type == "response":
            return outputs
        if type == "class":
            if self.response_coding.multilabel:
                warn(
                    "A row can have any number of these labels, and type='class' gives only the "
                    "likeliest. Use predict(type='prob') > 0.5."
                )
            return self.response_coding.classes(outputs)
        index = self.index if newdata is None else newdata.index if is_frame(newdata) else None
        return self.response_coding.probabilities(outputs, index)

    def residuals(self, rep: Reps = None) -> Floats:
        """Give the targets minus the outputs, on the training data.

        Args:
            rep: As in `predict`.
        """
        return np.asarray(self.response - self.predict(rep=rep))

    def coef(self, rep: Rep = None) -> "pd.Series":
        """Give a copy of the weights, under neuralnet's names.

        Args:
            rep: A position in `runs`, or "best".
        """
        import pandas as pd

        return pd.Series(self.run(rep).flat_weights, self.weight_names, name="weight", copy=True)

    def generalized_weights(self, rep: Rep = None) -> "pd.DataFrame":
        """Give each output's change in log-odds with each input, at each training row.

        Args:
            rep: A position in `runs`, or "best".

        Returns:
            A column for each (output, input) pair, in neuralnet's order.
        """
        import pandas as pd

        columns = _name_pairs(tuple(self.output_names), tuple(self.input_names))
        values = np.empty((len(self.response), len(columns)), order="F")
        Trainer(self.training).describe(self.run(rep).flat_weights, values)
        return pd.DataFrame(values, self.index, columns.view(), copy=False)

    @property
    def has_binary_targets(self) -> bool:
        """Whether every target was 0 or 1."""
        return self.response_coding.binary

    @property
    def training(self) -> Problem:
        """The training data and settings, or an error where the fit has none."""
        if self.problem is None:
            raise ValueError("This fit has no training data, as after load(). Pickle keeps it.")
        return self.problem

    def __getstate__(self) -> state.Plain:
        model = state.fields(self) | {
            "runs": list(map(plain_run, self.runs)),
            "coding": to_plain(self.coding, self.response_coding),
            "cv": self.cv and state.fields(self.cv),
        }
        del model["response_coding"], model["problem"]
        return state.pack(self.network, self.problem, model=model)

    def __setstate__(self, plain: state.Plain) -> None:
        (network, problem), model = state.unpack(plain), dict(plain["model"])
        model["runs"] = [Run(network, **run, _problem=problem) for run in model["runs"]]
        model["coding"], model["response_coding"] = from_plain(model["coding"])
        model["cv"] = model["cv"] and Search(**model["cv"])
        vars(self).update(vars(Model(**model, problem=problem)))


def mean_outputs(runs: Sequence[Run], inputs: Matrix) -> Floats:
    """Add the runs' outputs in order and then divide, as R does."""
    each = (run.network.predict(run.flat_weights, inputs)[0] for run in runs)
    total = next(each)
    for outputs in each:
        total += outputs
    if len(runs) > 1:
        total /= len(runs)
    return total


def _copy_as_matrix(inputs: Any) -> Floats:
    if isinstance(inputs, list):
        return np.column_stack(inputs)
    return np.array(inputs.toarray() if hasattr(inputs, "toarray") else inputs)
