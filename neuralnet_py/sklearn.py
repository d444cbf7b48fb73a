"""scikit-learn estimators, which turn their parameters into those of `train`."""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from ._design.coding import Coding, Response
from ._design.labels import label
from ._model.run import Run, lowest_error
from ._model.weights import WeightViews
from ._native.classes import best_classes, class_shares
from ._native.core import Floats
from ._native.diagnosis import diagnose
from ._native.functions import Function
from ._native.settings import Control, Pair
from ._support import arguments
from ._support.optional import extra
from ._support.warnings import warn
from ._training.fit import Fit
from ._training.pipeline import CodedData, fit_quietly
from ._training.train import with_defaults

with extra("sklearn"):
    from scipy import sparse
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_array, check_random_state
    from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets, is_multilabel
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

__all__ = ["NeuralNetClassifier", "NeuralNetRegressor"]

_MOST_STEPS = 2**53
_MOST_TRACED_STEPS = 10**6
_FAR_WORSE = 3
_FEWEST_ROWS_WORTH_HOLDING_OUT = 10
_ROWS_FOR_THE_USUAL_DECAY = 100  # on far fewer, it would leave nothing but a constant
_PASSED_ON = [
    "hidden",
    "act_fct",
    "algorithm",
    "scale",
    "rep",
    "threads",
    "learningrate",
    "learningrate_limit",
    "learningrate_factor",
]
_READING = {"accept_sparse": "csr", "dtype": np.float64}


@dataclass(eq=False, repr=False)
class _NeuralNet(BaseEstimator):  # type: ignore[misc]
    hidden: int | Sequence[int] = 32
    _: KW_ONLY
    act_fct: Function = "relu"
    algorithm: str = "lbfgs"
    decay: float | Literal["auto"] = "auto"
    scale: bool = True
    tol: float = 1e-3
    max_iter: int = 200
    rep: int = 1
    learningrate: float | None = None
    learningrate_limit: Pair | None = None
    learningrate_factor: Pair | None = None
    control: Control | None = None
    early_stopping: bool | Literal["auto"] = False
    validation_fraction: float = 0.2
    n_iter_no_change: int = 50
    refit: bool = True
    warm_start: bool = False
    random_state: Any = None
    threads: int | None = None

    _USUAL_DECAY = 2.5

    @property
    def coefs_(self) -> list[Floats]:
        """Each layer's weights, as inputs x units. Editing them edits the model."""
        return WeightViews(layer[1:] for layer in self.fit_.runs[0].weights)

    @coefs_.setter
    def coefs_(self, layers: Sequence[Floats]) -> None:
        self.coefs_[:] = layers

    @property
    def intercepts_(self) -> list[Floats]:
        """Each layer's biases. Editing them edits the model."""
        return WeightViews(layer[0] for layer in self.fit_.runs[0].weights)

    @intercepts_.setter
    def intercepts_(self, layers: Sequence[Floats]) -> None:
        self.intercepts_[:] = layers

    def _is_warm(self) -> bool:
        return arguments.flag("warm_start", self.warm_start) and hasattr(self, "fit_")

    def _train(
        self, X: Any, targets: Floats, response: Response, weights: Floats | None, **head: str
    ) -> Self:
        default = (f"x{j}" for j in range(X.shape[1]))
        coding = Coding.plain(list(getattr(self, "feature_names_in_", default)))
        data = CodedData(coding, response, lambda: _canonical(X), targets, weights)
        weights = np.ones(len(targets)) if weights is None else weights
        options = self._options(weights.sum()) | head
        refit = arguments.flag("refit", self.refit)

        fit = fit_quietly(data, with_defaults(options | self._early_stopping(data, options)))
        run = _kept(fit.runs)
        self.validation_errors_: list[float] | None = None
        if (held := fit.training.held_out) is not None and run.trace is not None:
            self.validation_errors_ = (run.trace.validation_error / weights[held].sum()).tolist()
            weights = weights if refit else weights[~held]
        self.n_iter_ = run.best_step or run.steps
        if held is not None and refit:
            run = _refitted(run, data, options)
        self.loss_ = run.error / weights.sum()
        run = replace(run, net_result=None, _state=None, _trace=None, _problem=None)
        self.fit_: Fit = replace(fit, runs=[run], problem=None)
        return self

    def _options(self, total_weight: float) -> dict[str, Any]:
        tol = arguments.number("tol", self.tol)
        if not 0 <= tol < math.inf:
            raise ValueError(f"'tol' must be a finite number that is not negative, not {tol}.")
        try:
            random = check_random_state(self.random_state)
        except ValueError as error:
            raise ValueError(f"'random_state' is not usable: {error}") from None
        automatic = self._USUAL_DECAY * min(1, total_weight / _ROWS_FOR_THE_USUAL_DECAY)
        # At a loose tolerance, more pairs cost more time than they save steps.
        control: dict[str, Any] = {"pairs": 10} if self.algorithm == "lbfgs" else {}
        options = {name: getattr(self, name) for name in _PASSED_ON} | {
            "decay": automatic if _is_auto(self.decay) else self.decay,
            "threshold": tol * total_weight,
            "stepmax": arguments.whole("max_iter", self.max_iter, 1, _MOST_STEPS),
            "control": {"starts": "small"} | control | arguments.mapping("control", self.control),
            "seed": random,
        }
        if not self._is_warm():
            return options
        if tuple(filter(None, arguments.vector("hidden", self.hidden))) != self.fit_.hidden:
            raise ValueError(f"With 'warm_start', 'hidden' must stay {self.fit_.hidden or 0}.")
        return options | {"startweights": self.fit_.runs[0].weights, "rep": 1}

    def _early_stopping(self, data: CodedData, options: dict[str, Any]) -> dict[str, Any]:
        patience = arguments.whole("n_iter_no_change", self.n_iter_no_change, 1, _MOST_STEPS)
        share = arguments.number("validation_fraction", self.validation_fraction)
        if not 0 < share < 1:
            raise ValueError(f"'validation_fraction' must lie between 0 and 1, not {share}.")
        if _is_auto(self.early_stopping):
            if share * data.rows_given < _FEWEST_ROWS_WORTH_HOLDING_OUT:
                return {}
        elif not arguments.flag("early_stopping", self.early_stopping):
            return {}
        control = {"patience": patience, "trace_rows": _MOST_TRACED_STEPS} | options["control"]
        return {"validation": share, "trace": True, "control": control}

    def _outputs(self, X: Any) -> Floats:
        check_is_fitted(self, "fit_")
        X = validate_data(self, X, reset=False, **_READING)
        (run,) = self.fit_.runs
        return run.network.predict(run.flat_weights, _canonical(X))[0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "decay" not in state:  # pickled by version 0.1
            state = state | {"decay": 0.0, "scale": False}
            if "fit_" in state and state["fit_"].runs[0].outcome == "stepmax":
                stopped = replace(state["fit_"].runs[0], outcome="budget")
                state["fit_"] = replace(state["fit_"], runs=[stopped])
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def _refitted(run: Run, data: CodedData, options: dict[str, Any]) -> Run:
    """Train on all rows for the steps that did best, unless that fits them worse than `run`."""
    options = options | {"rep": 1, "control": options["control"] | {"at_stepmax": "stop"}}

    def trained(start: Floats | None, steps: int | None) -> Run:
        change = {"startweights": start, "stepmax": steps}
        return fit_quietly(data, with_defaults(options | change)).runs[0]

    runs = [trained(run.flat_startweights, run.best_step), trained(run.flat_weights, 1)]
    # A stray row among those held out changes the scaling, so that the old start is far off.
    if min(map(lowest_error, runs)) > _FAR_WORSE * run.error:
        runs.append(trained(None, run.best_step))
    return min(runs, key=lowest_error)


def _canonical(X: Any) -> Any:
    """The core needs a sparse row's columns in order, and each once."""
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def _row_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    if isinstance(sample_weight, numbers.Real):
        return np.full(rows, float(sample_weight))
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, order="C", input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"'sample_weight' must have the shape ({rows},), not {weights.shape}.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("'sample_weight' must have no negative weight, and not all weights zero.")
    return weights


def _kept(runs: Sequence[Run]) -> Run:
    """Pick the best run. Running out of steps is worth a warning only if more would help."""
    run = min([run for run in runs if run.outcome != "non-finite"] or runs, key=lowest_error)
    if run.outcome in ("stepmax", "bracketed"):
        if run.outcome == "stepmax" and run.cause != "flat-error":
            remedy = "set scale=True" if run.cause.startswith("unscaled") else "raise 'max_iter'"
            message = f"Training used up its {run.steps} steps before it converged: {remedy}."
            warn(message, ConvergenceWarning)
        return replace(run, outcome="budget", cause="none")
    for message, _ in diagnose([run]):
        warn(message.replace("'threshold'", "'tol'"), ConvergenceWarning)
    return run


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralNetClassifier(ClassifierMixin, _NeuralNet):  # type: ignore[misc]
    """A network with softmax outputs, or with a logistic output for each of several labels.

    Args:
        hidden: The units in each hidden layer; 0 for none.
        decay: Adds decay / 2 times the sum of the squared weights to the error of all rows.
            "auto" is 2.5, and less in proportion on fewer than 100 rows.
        scale: Whether to train on standardised data. The weights come back in the data's units.
        tol: Training ends once no partial derivative of the mean error a row is larger.
        max_iter: The most steps, each over all rows.
        rep: How many starts to train. The one of lowest error is kept.
        early_stopping: Whether to hold out `validation_fraction` of the rows, and train until
            `n_iter_no_change` steps have not lowered the error on them. "auto" does so if that
            holds out ten rows or more.
        refit: Whether early stopping then trains on all rows, for the steps that did best.
        warm_start: Whether `fit` starts from the weights that the last call left.
        random_state: Seeds the start weights and the validation split.
        class_weight: "balanced", or a dict of a factor for the rows of each class.

    The other arguments are those of `neuralnet_py.train`.

    Attributes:
        classes_: The classes, in the order of `predict_proba`'s columns.
        fit_: The network as a `neuralnet_py.Fit`, without training data.
        n_iter_, loss_: The steps that gave the weights, and their mean error a row.
        validation_errors_: The mean validation error at each step, or None.
    """

    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the network, and return the estimator.

        Args:
            X: Rows x features, dense or sparse.
            y: Each row's class or, for several labels, a matrix of 0 and 1.
            sample_weight: A factor for each row's error.
        """
        X, y = validate_data(self, X, y, multi_output=True, reset=not self._is_warm(), **_READING)
        weights = _row_weights(sample_weight, X.shape[0])
        if is_multilabel(y):
            return self._fit_labels(X, y.toarray() if sparse.issparse(y) else y, weights)
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if self._is_warm():
            if not np.isin(classes, self.classes_).all():
                raise ValueError("With 'warm_start', 'y' can have no class that is new.")
            classes, codes = self.classes_, np.asarray(np.searchsorted(self.classes_, y))
        if len(classes) < 2:
            raise ValueError("'y' has only one class. A classifier needs two or more.")
        if self.class_weight is not None:
            weights = self._with_class_weights(y, weights)
        values = classes.astype(int) if classes.dtype == bool else classes
        levels = tuple(map(label, values))
        kind: Any = "number" if isinstance(values[0], numbers.Real) else "text"
        targets = np.zeros((len(y), len(classes)), order="F")
        targets[np.arange(len(y)), codes] = 1
        self._train(X, targets, Response(levels, kind, levels), weights, output_act_fct="softmax")
        self.classes_: Any = classes
        return self

    def _with_class_weights(self, y: Any, weights: Floats | None) -> Floats:
        classes, codes = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if weights is None else weights
        if self.class_weight == "balanced":
            totals = np.bincount(codes, weights)
            factors = totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1)
        else:
            factors = compute_class_weight(self.class_weight, classes=classes, y=y)
        if factors.min() < 0:
            raise ValueError("'class_weight' must have no negative weight.")
        return np.asarray(weights * factors[codes])

    def _fit_labels(self, X: Any, y: Any, weights: Floats | None) -> Self:
        if self.class_weight is not None:
            factors = compute_sample_weight(self.class_weight, y)
            weights = factors if weights is None else factors * weights
        response = Response(tuple(f"y{j}" for j in range(y.shape[1])), multilabel=True)
        targets = np.asarray(y, np.float64)
        self._train(X, targets, response, weights, output_act_fct="logistic", err_fct="ce")
        self.classes_ = np.arange(y.shape[1])
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Give each row's probability of each class or label, as rows x `classes_`."""
        outputs = self._outputs(X)
        return class_shares(outputs) if self.fit_.response_coding.kind else outputs

    def predict_log_proba(self, X: Any) -> Floats:
        """Give the logarithms of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> Any:
        """Give each row's likeliest class or, for several labels, a matrix of 0 and 1."""
        outputs = self._outputs(X)
        if self.fit_.response_coding.kind:
            return self.classes_[best_classes(outputs)]
        return (outputs > 0.5).astype(int)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class NeuralNetRegressor(RegressorMixin, _NeuralNet):  # type: ignore[misc]
    """A network with one or more linear outputs, trained on the squared error.

    Its arguments and attributes are those of `NeuralNetClassifier`, without the classes. The
    right penalty depends on the noise, so by default it stops early, and "auto" decay is 0.3.
    """

    early_stopping: bool | Literal["auto"] = "auto"

    _USUAL_DECAY = 0.3

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train the network, and return the estimator.

        Args:
            X: Rows x features, dense or sparse.
            y: A number or a row of numbers for each row.
            sample_weight: A factor for each row's error.
        """
        reading = _READING | {"multi_output": True, "y_numeric": True}
        X, y = validate_data(self, X, y, reset=not self._is_warm(), **reading)
        targets = np.asarray(y, np.float64).reshape(len(y), -1)
        response = Response(tuple(f"y{j}" for j in range(targets.shape[1])))
        return self._train(X, targets, response, _row_weights(sample_weight, len(y)))

    def predict(self, X: Any) -> Floats:
        """Give a number for each row or, with several outputs, a row of them."""
        outputs = self._outputs(X)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
