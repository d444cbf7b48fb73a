"""scikit-learn estimators over the same core."""

import dataclasses
import itertools
import math
import numbers
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from ._design.coding import Coding, Response
from ._design.labels import Codes, label
from ._model.run import Run, lowest_error
from ._native.core import ACTIVATIONS, Flags, Floats
from ._native.functions import Function, check_function
from ._native.network import Network
from ._native.settings import Control, Pair, Settings
from ._native.starts import Layout
from ._native.trainer import Problem, Start, Trainer
from ._support import arguments
from ._support.optional import extra
from ._support.warnings import warn
from ._training.early_stopping import best_step, hold_out, validation_errors
from ._training.execution import Execution
from ._training.fit import Fit

with extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data

__all__ = ["NeuralNetClassifier", "NeuralNetRegressor"]

_MOST_STEPS = 2**53
_FEWEST_ROWS_WORTH_HOLDING_OUT = 10
# A constant prediction errs by at most 0.7 a row and output, under either error function.
_HOPELESS_ERROR = 3


class _NeuralNet(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        hidden: int | Sequence[int] = 32,
        *,
        act_fct: Function = "relu",
        algorithm: str = "rprop+",
        tol: float = 1e-3,
        max_iter: int = 1000,
        rep: int = 1,
        learningrate: float | None = None,
        learningrate_limit: Pair | None = None,
        learningrate_factor: Pair | None = None,
        control: Control | None = None,
        early_stopping: bool | Literal["auto"] = "auto",
        validation_fraction: float = 0.2,
        n_iter_no_change: int = 50,
        refit: bool = True,
        random_state: Any = None,
        threads: int | None = None,
    ) -> None:
        """Set the parameters, which docs/scikit-learn.md describes.

        Args:
            hidden: The units in each hidden layer; 0 for none.
            tol: Training ends once no partial derivative of the mean error a row is larger.
            max_iter: The most steps, each over all rows.
            rep: How many starts to train. The one of lowest error is kept.
            early_stopping: Whether to hold out `validation_fraction` of the rows, and train until
                `n_iter_no_change` steps have not lowered the error on them. "auto" does so if that
                holds out ten rows or more.
            refit: Whether to train again on all rows, for the number of steps that did best.
            random_state: Seeds the start weights and the validation split.

        The others are those of `neuralnet_py.train`.
        """
        self.hidden = hidden
        self.act_fct = act_fct
        self.algorithm = algorithm
        self.tol = tol
        self.max_iter = max_iter
        self.rep = rep
        self.learningrate = learningrate
        self.learningrate_limit = learningrate_limit
        self.learningrate_factor = learningrate_factor
        self.control = control
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.refit = refit
        self.random_state = random_state
        self.threads = threads

    @property
    def coefs_(self) -> list[Floats]:
        return [layer[1:] for layer in self.fit_.runs[0].weights]

    @property
    def intercepts_(self) -> list[Floats]:
        return [layer[0] for layer in self.fit_.runs[0].weights]

    def _train(self, X: Floats, targets: Floats, output: str, loss: str, strata: Codes) -> Run:
        random = _random_state(self.random_state)
        layout = Layout(X.shape[1], self.hidden, targets.shape[1], self.rep)
        activation = check_function("act_fct", self.act_fct, ACTIVATIONS)
        network = Network(layout.sizes, activation, output, loss)
        starts = [Start(_glorot(network, random)) for _ in range(layout.repetitions)]
        execution = Execution(self.threads)
        steps = most = arguments.whole("max_iter", self.max_iter, 1, _MOST_STEPS)
        patience = arguments.whole("n_iter_no_change", self.n_iter_no_change, 1, _MOST_STEPS)
        refit = arguments.flag("refit", self.refit)

        def trainer(rows: Flags | slice, stepmax: int) -> Trainer:
            inputs = X[rows]
            settings = self._settings(len(inputs), stepmax)
            return execution.trainer(Problem(network, settings, inputs, targets[rows]))

        rows: Flags | slice = slice(None)
        self.validation_errors_: list[float] | None = None
        if (held := self._held_out(strata, random)) is not None:
            learner, judge = trainer(~held, most), trainer(held, 1)
            curves = {start: validation_errors(learner, judge, start, patience) for start in starts}
            starts = [min(starts, key=lambda start: min(curves[start]))]
            self.validation_errors_ = curves[starts[0]]
            steps = best_step(self.validation_errors_)
            rows = rows if refit else ~held
        final = trainer(rows, steps)
        run = min(execution.run(final, starts), key=lowest_error)
        self.n_iter_, self.loss_ = run.steps, run.error / len(final.problem.response)
        explored = len(self.validation_errors_) if self.validation_errors_ else run.steps
        if not run.converged and (run.outcome != "stepmax" or explored == most):
            warn(
                f"Training ended with the outcome {run.outcome!r} after {explored} steps. "
                "Standardise the data, or raise 'max_iter' or 'tol'.",
                ConvergenceWarning,
            )
        elif not self.loss_ < _HOPELESS_ERROR * targets.shape[1]:
            warn(
                "The network fits its training data far worse than a constant would. "
                "Standardise the data.",
                ConvergenceWarning,
            )
        return dataclasses.replace(run, net_result=None, _state=None)

    def _settings(self, rows: int, stepmax: int) -> Settings:
        tol = arguments.number("tol", self.tol)
        if not 0 <= tol < math.inf:
            raise ValueError(f"'tol' must be a finite number that is not negative, not {tol}.")
        return Settings(
            self.algorithm,
            tol * rows,
            stepmax,
            self.learningrate_limit,
            self.learningrate_factor,
            self.learningrate,
            self.control,
        )

    def _held_out(self, strata: Codes, random: Any) -> Flags | None:
        share = arguments.number("validation_fraction", self.validation_fraction)
        if not 0 < share < 1:
            raise ValueError(f"'validation_fraction' must lie between 0 and 1, not {share}.")
        automatic = isinstance(self.early_stopping, str) and self.early_stopping == "auto"
        if not (automatic or arguments.flag("early_stopping", self.early_stopping)):
            return None
        held = hold_out(strata, share, random)
        if automatic and held.sum() < _FEWEST_ROWS_WORTH_HOLDING_OUT:
            return None
        if not held.any():
            raise ValueError(f"A 'validation_fraction' of {share} holds out no row of {len(held)}.")
        return held

    def _keep(self, run: Run, response: Response) -> None:
        default = [f"x{j}" for j in range(self.n_features_in_)]
        coding = Coding.plain(list(getattr(self, "feature_names_in_", default)))
        self.fit_ = Fit([run], coding, response, self.algorithm)

    def _linear_outputs(self, X: Any) -> Floats:
        check_is_fitted(self, "fit_")
        X = validate_data(self, X, dtype=np.float64, reset=False)
        run = self.fit_.runs[0]
        network = dataclasses.replace(run.network, output_act_fct="linear")
        return network.predict(run.flat_weights, X)[0]


def _random_state(value: object) -> Any:
    try:
        return check_random_state(value)
    except ValueError as error:
        raise ValueError(f"'random_state' is not usable: {error}") from None


def _glorot(network: Network, random: Any) -> Floats:
    """neuralnet's N(0, 1) starts saturate a unit that has many inputs."""
    return np.concatenate(
        [
            random.uniform(-1, 1, (inputs + 1) * units) * math.sqrt(6 / (inputs + units))
            for inputs, units in itertools.pairwise(network.sizes)
        ]
    )


class NeuralNetClassifier(ClassifierMixin, _NeuralNet):  # type: ignore[misc]
    """A network with a logistic output for each class, trained on cross-entropy."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("'y' has only one class. A classifier needs two or more.")
        levels = tuple(map(label, self.classes_))
        targets = codes[:, None] == np.arange(len(levels))
        numeric = isinstance(self.classes_[0], numbers.Real)
        response = Response(levels, "number" if numeric else "text", levels)
        self._keep(self._train(X, targets.astype(np.float64), "logistic", "ce", codes), response)
        return self

    def predict_log_proba(self, X: Any) -> Floats:
        # In logs, so that outputs which would all round to 0 or to 1 still rank the classes.
        logs = -np.logaddexp(0, -self._linear_outputs(X))
        return np.asarray(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> Any:
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]


class NeuralNetRegressor(RegressorMixin, _NeuralNet):  # type: ignore[misc]
    """A network with linear outputs, trained on the squared error of standardised targets."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, multi_output=True, y_numeric=True)
        scaler = StandardScaler().set_output(transform="default")
        targets = scaler.fit_transform(np.asarray(y, np.float64).reshape(len(y), -1))
        run = self._train(X, targets, "linear", "sse", np.zeros(len(X), np.intp))
        # Folded into the last layer, the scaling goes wherever the weights are saved or exported.
        last = run.weights[-1]
        last *= scaler.scale_
        last[0] += scaler.mean_
        self._keep(run, Response(tuple(f"y{j}" for j in range(targets.shape[1]))))
        return self

    def predict(self, X: Any) -> Floats:
        outputs = self._linear_outputs(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
