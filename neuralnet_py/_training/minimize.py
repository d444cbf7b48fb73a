"""The core's rules on any objective, by itself or as a method of `scipy.optimize.minimize`."""

import inspect
import math
import sys
from collections.abc import Callable, Sized
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._native.active_run import ActiveRun, trace_frame
from .._native.core import CAUSES, Flags, Floats
from .._native.settings import Control, Pair, Settings, Trace
from .._support import arguments
from .._support.warnings import warn

_NETWORK_OPTIONS = ("pass", "kernel", "tolerance")
# The statuses are those of SciPy's BFGS.
_ENDINGS = {
    "threshold": (0, "No partial derivative is larger than the threshold."),
    "stepmax": (1, "The steps ran out before the threshold was reached."),
    "budget": (1, "The steps ran out before the threshold was reached."),
    "bracketed": (2, "Even the shortest allowed step does not lower the objective enough."),
    "non-finite": (3, "The objective, its gradient or a step was not finite."),
    "running": (99, "`callback` raised `StopIteration`."),
}
_STALLED = " It stalled with its rates at the lower limit: try 'arcprop' or 'rprop+'."


class OptimizeResult(dict[str, Any]):
    """A dict whose entries are also attributes, as SciPy's class of this name is.

    Once `scipy.optimize` has been imported, results are instances of its class too.
    """

    __module__ = "neuralnet_py"  # what pickles call it

    def __reduce__(self) -> tuple[Any, ...]:
        return OptimizeResult, (dict(self),)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return "\n".join(f"{name:>14}: {value}" for name, value in self.items() if name != "trace")


def _new_result(**fields: Any) -> OptimizeResult:
    optimize = sys.modules.get("scipy.optimize")
    return (_also(optimize.OptimizeResult) if optimize else OptimizeResult)(fields)


@cache
def _also(theirs: type) -> type[OptimizeResult]:
    return type("OptimizeResult", (OptimizeResult, theirs), {})


def minimize(
    fun: Callable[..., Any],
    x0: ArrayLike,
    algorithm: str = "arcprop",
    *,
    args: Any = (),
    jac: bool | Callable[..., ArrayLike] | None = True,
    threshold: float | None = None,
    stepmax: float | None = None,
    learningrate_limit: Pair | None = None,
    learningrate_factor: Pair | None = None,
    learningrate: float | None = None,
    control: Control | None = None,
    exclude: ArrayLike | None = None,
    trace: Trace = False,
    callback: Callable[..., object] | None = None,
    tol: float | None = None,
    gtol: float | None = None,
    maxiter: int | None = None,
    disp: bool = False,
    hess: None = None,
    hessp: None = None,
    bounds: None = None,
    constraints: tuple[()] | None = (),
    **unknown: object,
) -> OptimizeResult:
    """Minimise `fun(x, *args)`, which returns its value and its gradient, starting from `x0`.

    It also serves as a `method` of `scipy.optimize.minimize`, taking `options` as keywords.

    Args:
        jac: A function for the gradient, in which case `fun` returns the value alone.
        algorithm, threshold, stepmax, control, trace: As in `train`, and so are the learning rates.
        exclude: Holds some of `x0` where it is: positions from 1, or a boolean mask.
        callback: `callback(x)` or `callback(intermediate_result)` sees every point after the first,
            and may raise `StopIteration` to end the run there.
        gtol, tol: SciPy's names for `threshold`. The first of the three that is given counts.
        maxiter: SciPy's name for `stepmax - 1`.
        disp: Whether to print the result.
        hess, hessp, bounds, constraints: Refused, unless None.
        **unknown: Warned of unless None, since later releases of SciPy may pass more.

    Returns:
        SciPy's `x`, `fun`, `jac`, `success`, `status`, `message`, `nit`, `nfev` and `njev`, and
        also `outcome`, `rejections`, `shocks`, `clamped_pivots` and, on request, `trace`.
    """
    if ignored := [name for name, value in unknown.items() if value is not None]:
        warn(f"Unknown solver options, which have no effect: {arguments.listing(ignored)}.")
    if threshold is None and gtol is not None:
        threshold = arguments.number("gtol", gtol)
    _refuse_unsupported(hess=hess, hessp=hessp, bounds=bounds, constraints=constraints)
    for name in arguments.mapping("control", control).keys() & _NETWORK_OPTIONS:
        raise ValueError(f"control[{name!r}] is for networks, and means nothing to minimize.")
    if threshold is None:
        threshold = Settings.threshold if tol is None else arguments.number("tol", tol)
    if stepmax is None:
        stepmax = Settings.stepmax if maxiter is None else _stepmax_for(maxiter)
    elif maxiter is not None:
        raise ValueError("Give either 'stepmax' or 'maxiter', not both.")
    rates = learningrate_limit, learningrate_factor, learningrate
    settings = Settings(algorithm, threshold, stepmax, *rates, control, trace)

    start = arguments.vector("x0", x0)
    if not (start.size and np.isfinite(start).all()):
        raise ValueError("'x0' must be one or more finite numbers.")
    fixed = _fixed(() if exclude is None else exclude, start.size)
    active = ActiveRun.without_network(settings, start, fixed)
    objective = _objective(fun, jac, args if isinstance(args, tuple) else (args,))
    stopped_at = _descend(active, objective, _observer(callback))
    result = _result(active)
    if stopped_at is not None:
        result.x, result.fun, gradient = stopped_at
        result.jac = np.where(fixed, 0, gradient)
    if disp:
        print(result)
    return result


def _refuse_unsupported(**given: object) -> None:
    for name, value in given.items():
        if value is not None and not (isinstance(value, Sized) and len(value) == 0):
            raise ValueError(f"'{name}' cannot be honoured: these algorithms use gradients alone.")


def _stepmax_for(maxiter: object) -> int:
    return arguments.whole("maxiter", maxiter, 0, 2**53) + 1


def _fixed(exclude: ArrayLike, size: int) -> Flags:
    mask = np.asarray(exclude)
    if mask.dtype == bool:
        if mask.shape != (size,):
            raise ValueError(f"As a mask, 'exclude' must have the shape of 'x0', ({size},).")
        return mask.copy()
    positions = arguments.vector("exclude", exclude).tolist()
    fixed = np.zeros(size, bool)
    fixed[[arguments.whole("exclude", position, 1, size) - 1 for position in positions]] = True
    return fixed


def _objective(
    fun: Callable[..., Any], jac: object, args: tuple[Any, ...]
) -> Callable[[Floats], Any]:
    if not callable(fun):
        raise arguments.wrong_type("fun", "a function", fun)
    if callable(jac):
        return lambda x: (fun(x.copy(), *args), jac(x, *args))
    if jac is not True:
        raise ValueError(
            "These algorithms need a gradient. Pass 'jac' as a function, or as True if 'fun' "
            "returns the value and the gradient."
        )
    return (lambda x: fun(x, *args)) if args else fun


def _observer(callback: Callable[..., object] | None) -> Callable[[Floats, float], object] | None:
    if callback is None:
        return None
    if not callable(callback):
        raise arguments.wrong_type("callback", "a function", callback)
    try:
        parameters = set(inspect.signature(callback).parameters)
    except ValueError:  # some built-in functions have no signature
        parameters = set()
    if parameters == {"intermediate_result"}:
        return lambda x, error: callback(intermediate_result=_new_result(x=x.copy(), fun=error))
    return lambda x, _: callback(x.copy())


def _descend(
    active: ActiveRun,
    objective: Callable[[Floats], Any],
    observer: Callable[[Floats, float], object] | None,
) -> tuple[Floats, float, Floats] | None:
    """Step to the run's end or, if the observer stops it, give the evaluation that it last saw."""
    point, gradient, tell = active.exchange()
    shape, dtype = gradient.shape, gradient.dtype
    watching = None  # SciPy's callbacks do not see the start
    while True:
        pair = objective(point.copy())
        try:
            error, slopes = pair
        except (TypeError, ValueError):
            raise arguments.wrong_type("fun(x)", "a value and a gradient", pair) from None
        if not isinstance(error, float):
            error = _numbers("fun(x)", error, 1).item()
        if not (type(slopes) is np.ndarray and slopes.shape == shape and slopes.dtype is dtype):
            slopes = _numbers("gradient", slopes, active.size)
        gradient[...] = slopes
        if watching is not None:
            try:
                watching(point, error)
            except StopIteration:
                seen = point.copy(), float(error), gradient
                return None if tell(error) else seen
        if tell(error):
            return None
        watching = observer


def _numbers(name: str, value: object, count: int) -> Floats:
    values = arguments.array(name, value).ravel()
    if values.size != count:
        raise ValueError(f"'{name}' must be {count} number(s), not {values.size}.")
    return values


def _result(active: ActiveRun) -> OptimizeResult:
    report, outcome, x = active.report(), active.outcome, active.weights()
    if report.converged and math.isinf(report.error):  # a flat, infinite penalty is no minimum
        outcome = "non-finite"
    status, message = _ENDINGS[outcome]
    steps = int(report.steps)
    result = _new_result(
        message=message + _STALLED * (CAUSES[report.cause] == "stalled"),
        success=status == 0,
        status=status,
        outcome=outcome,
        fun=report.error,
        x=x,
        jac=active.gradient(),
        nit=steps - 1,
        nfev=steps,
        njev=steps,
        rejections=int(report.rejections),
        shocks=int(report.shocks),
        clamped_pivots=int(report.clamped_pivots),
    )
    if active.traced:
        names = (f"x{position}" for position in range(1, x.size + 1))
        result.trace = trace_frame(active.trace(), [*active.trace_columns(), *names])
    return result
