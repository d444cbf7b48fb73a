"""The two ways to train a network: from a formula, and from arrays."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Literal

from numpy.typing import ArrayLike

from .._native.functions import Function
from .._native.random import Seed
from .._native.settings import Control, Pair, Trace
from .fit import Fit
from .pipeline import CodedData, fit_network


def neuralnet(
    formula: str,
    data: object,
    hidden: int | Sequence[int] = 1,
    *,
    threshold: float = 0.01,
    stepmax: float = 1e5,
    rep: int = 1,
    startweights: ArrayLike | Sequence[Sequence[ArrayLike]] | None = None,
    learningrate_limit: Pair | None = None,
    learningrate_factor: Pair | None = None,
    learningrate: float | None = None,
    lifesign: Literal["none", "minimal", "full"] = "none",
    lifesign_step: int = 1000,
    algorithm: str = "rprop+",
    err_fct: Function | None = None,
    act_fct: Function = "logistic",
    linear_output: bool | None = None,
    exclude: ArrayLike | None = None,
    constant_weights: ArrayLike | None = None,
    likelihood: bool = False,
    output_act_fct: Function | None = None,
    decay: float = 0.0,
    sample_weight: ArrayLike | None = None,
    scale: bool = False,
    validation: float | ArrayLike | None = None,
    na_action: Literal["fail", "omit"] = "fail",
    control: Control | None = None,
    threads: int | None = None,
    trace: Trace = False,
    seed: Seed = None,
    progress: bool = False,
    n_jobs: int | None = None,
    context: Mapping[str, Any] | None = None,
) -> Fit:
    """Train a network on a data frame, as R's neuralnet does.

    Args:
        formula: An R formula, such as "Species ~ ." or "y1 + y2 ~ log(a) + b * group".
        data: A pandas data frame, or what converts to one: a dict of columns, Polars, Arrow.
        hidden: The units in each hidden layer; 0 for none.
        sample_weight: A factor for each row's error, or the name of the column that holds them.
        context: Constants and functions that the formula names.

    The other arguments, the result and the warnings are those of `train`.
    """
    options = SimpleNamespace(**locals())
    return fit_network(CodedData.from_formula(formula, data, context, options), options)


def train(
    X: object,
    y: object,
    hidden: int | Sequence[int] = 1,
    *,
    threshold: float = 0.01,
    stepmax: float = 1e5,
    rep: int = 1,
    startweights: ArrayLike | Sequence[Sequence[ArrayLike]] | None = None,
    learningrate_limit: Pair | None = None,
    learningrate_factor: Pair | None = None,
    learningrate: float | None = None,
    lifesign: Literal["none", "minimal", "full"] = "none",
    lifesign_step: int = 1000,
    algorithm: str = "rprop+",
    err_fct: Function | None = None,
    act_fct: Function = "logistic",
    linear_output: bool | None = None,
    exclude: ArrayLike | None = None,
    constant_weights: ArrayLike | None = None,
    likelihood: bool = False,
    output_act_fct: Function | None = None,
    decay: float = 0.0,
    sample_weight: ArrayLike | None = None,
    scale: bool = False,
    validation: float | ArrayLike | None = None,
    na_action: Literal["fail", "omit"] = "fail",
    control: Control | None = None,
    threads: int | None = None,
    trace: Trace = False,
    seed: Seed = None,
    progress: bool = False,
    n_jobs: int | None = None,
) -> Fit:
    """Train a network on arrays.

    Args:
        X: Rows x predictors, as an array, a data frame or a sparse matrix.
        y: A value or a row of values for each row of X. Labels give one output a class.
        hidden: The units in each hidden layer; 0 for none.
        threshold: A run has converged once no partial derivative of the error is larger.
        stepmax: The most steps that a run may take.
        rep: How many times to train, each from its own start.
        startweights: A flat vector, a list of the layers' matrices, or a list of either with one
            entry a repetition. By default they are drawn from N(0, 1).
        learningrate_limit: (min, max) of the adaptive rates; by default (1e-10, 0.1).
        learningrate_factor: (minus, plus), by which they shrink and grow; by default (0.5, 1.2).
        learningrate: The rate of "backprop", and the first rate of "jacobs" and "shocking".
        lifesign: How much of neuralnet's log to print to standard error.
        lifesign_step: Steps between the lines of lifesign="full".
        algorithm: One of `algorithms()`.
        err_fct: "sse", "ce", or a pair (function, derivative) of (outputs, targets). By default
            "sse", and "ce" for softmax.
        act_fct: "logistic", "tanh", "relu", "softplus", "linear", or a pair (function, derivative).
        linear_output: Whether the outputs go without `act_fct`, as they do by default.
        exclude: Weights to fix: flat positions, or rows of (layer, from, to). All count from 1, as
            in R, and `from` is 1 for the bias.
        constant_weights: Values for the first of the excluded weights. The others are 0.
        likelihood: Whether to compute AIC and BIC, taking the error as a negative log-likelihood.
        output_act_fct: The outputs' own activation, which may be "softmax".
        decay: Adds decay / 2 times the sum of the squared weights, but for biases, to the error.
        sample_weight: A factor for each row's error.
        scale: Whether to train on standardised data. The weights come back in the data's units.
        validation: Rows to hold out: a share of them, a mask, or positions from 0. Training stops
            once their error has not fallen for control["patience"] steps, and keeps the best step.
        na_action: "omit" leaves out the rows with a missing value, which are otherwise an error.
        control: Options of the algorithm, as `algorithms()` lists them.
        threads: By default, the cores that the process may use. Results do not depend on it.
        trace: True to record the steps in `Run.trace`, and "weights" to record the weights too.
        seed: A whole number draws the start weights that R draws after `set.seed(seed)`. A NumPy
            Generator is used as it is.
        progress: Whether to show a tqdm bar.
        n_jobs: Spreads the repetitions over joblib's workers, with the results of a serial run.

    Returns:
        Every repetition, converged or not.

    Warns:
        ConvergenceWarning: Some repetition did not converge.
        FitWarning: The fit is probably not what was meant.
    """
    options = SimpleNamespace(**locals())
    return fit_network(CodedData.from_arrays(X, y, options), options)


def with_defaults(given: Mapping[str, Any]) -> SimpleNamespace:
    """Complete keywords of `train` with its defaults."""
    defaults = {"hidden": 1, **(train.__kwdefaults__ or {})}
    for name in given.keys() - defaults.keys():
        raise TypeError(f"There is no argument {name!r}.")
    return SimpleNamespace(**{**defaults, **given})
