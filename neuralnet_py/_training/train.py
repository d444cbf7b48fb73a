"""The two ways to train a network: from arrays, and from a formula."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast

from numpy.typing import ArrayLike

from .._design.formula.design import Inputs, Targets, from_arrays, from_formula
from .._native.core import ACTIVATIONS, LOSSES
from .._native.functions import Function, check_function, function_name
from .._native.network import Network
from .._native.random import Seed
from .._native.settings import Control, Pair, Settings, Trace
from .._native.starts import Layout
from .._native.trainer import Problem, Start
from .._support import arguments
from .._support.warnings import warn
from .advice import warn_of_outcomes
from .execution import Execution
from .fit import Fit


def neuralnet(
    formula: str,
    data: object,
    hidden: int | Sequence[int] = 1,
    *,
    context: Mapping[str, Any] | None = None,
    **options: Any,
) -> Fit:
    """Train a network on a data frame, as R's neuralnet does.

    Args:
        formula: An R formula, such as "Species ~ ." or "y1 + y2 ~ log(a) + b * group".
        data: A pandas data frame, or what converts to one: a dict of columns, Polars, Arrow.
        hidden: The units in each hidden layer; 0 for none.
        context: Constants and functions that the formula names.
        **options: Any keyword of `train`, such as `algorithm`, `threshold`, `rep` and `seed`.
    """
    design = from_formula(formula, data, arguments.mapping("context", context))
    return train(*design, hidden, **options)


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
    err_fct: Function = "sse",
    act_fct: Function = "logistic",
    linear_output: bool = True,
    exclude: ArrayLike | None = None,
    constant_weights: ArrayLike | None = None,
    likelihood: bool = False,
    output_act_fct: Function | None = None,
    control: Control | None = None,
    threads: int | None = None,
    trace: Trace = False,
    seed: Seed = None,
    progress: bool = False,
    n_jobs: int | None = None,
) -> Fit:
    """Train a network on arrays.

    Args:
        X: Rows x predictors, as an array or a data frame.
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
        err_fct: "sse", "ce", or a pair (function, derivative) of (outputs, targets).
        act_fct: "logistic", "tanh", "relu", "softplus", "linear", or a pair (function, derivative).
        linear_output: Whether the outputs go without `act_fct`.
        exclude: Weights to fix: flat positions, or rows of (layer, from, to). All count from 1, as
            in R, and `from` is 1 for the bias.
        constant_weights: Values for the first of the excluded weights. The others are 0.
        likelihood: Whether to compute AIC and BIC, taking the error as a negative log-likelihood.
        output_act_fct: The outputs' own activation, which overrides `linear_output`.
        control: Options of the algorithm, as `algorithms()` lists them.
        threads: By default, the cores that the process may use. Results do not depend on it.
        trace: True to record the steps in `Run.trace`, and "weights" to record the weights too.
        seed: A whole number draws the start weights that R draws after `set.seed(seed)`. A NumPy
            Generator is used as it is.
        progress: Whether to show a tqdm bar.
        n_jobs: Spreads the repetitions over joblib's workers, with the results of a serial run.

    Warns:
        ConvergenceWarning: Some repetition did not converge.
        FitWarning: The fit is probably not what was meant.
    """
    execution = Execution(threads, n_jobs, progress, lifesign, lifesign_step)
    settings = Settings(
        algorithm,
        threshold,
        stepmax,
        learningrate_limit,
        learningrate_factor,
        learningrate,
        control,
        trace,
    )
    functions = _functions(act_fct, linear_output, output_act_fct, err_fct)
    is_coded = isinstance(X, Inputs) and isinstance(y, Targets)
    inputs, targets = cast(tuple[Inputs, Targets], (X, y)) if is_coded else from_arrays(X, y)
    names = inputs.coding.names, targets.response.names

    layout = Layout(len(names[0]), hidden, len(names[1]), rep)
    network = Network(layout.sizes, *functions, layout.fix(exclude, constant_weights))
    likelihood = arguments.flag("likelihood", likelihood)
    problem = Problem(network, settings, inputs.matrix(), targets.matrix, likelihood, names)
    trainer = execution.trainer(problem)
    starts = [Start(weights) for weights in layout.starts(startweights, seed)]
    if trainer.targets_out_of_range():
        warn(
            f"Some targets lie outside the range of the {function_name(network.output_act_fct)} "
            "output. Scale the response, or use a linear output."
        )
    runs = execution.run(trainer, starts)
    warn_of_outcomes(runs, algorithm)
    return Fit(
        runs, inputs.coding, targets.response, algorithm, inputs.formula, inputs.data.index, problem
    )


def _functions(
    act_fct: object, linear_output: object, output_act_fct: object, err_fct: object
) -> tuple[Function, Function, Function]:
    hidden = check_function("act_fct", act_fct, ACTIVATIONS)
    output = "linear" if arguments.flag("linear_output", linear_output) else hidden
    if output_act_fct is not None:
        output = check_function("output_act_fct", output_act_fct, ACTIVATIONS)
    return hidden, output, check_function("err_fct", err_fct, LOSSES)
