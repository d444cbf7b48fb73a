"""A network's error and gradient as a function, for any optimiser."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace as Options

from numpy.typing import ArrayLike

from .._native.core import Floats
from .._native.functions import Function
from .._native.random import Seed, generator
from .._native.trainer import Trainer
from .._support import arguments
from .fit import Fit
from .pipeline import CodedData, fit_quietly, prepare
from .train import with_defaults


class Objective:
    """What `objective` returns: call it with the weights to get the error and its gradient.

    Attributes:
        size: The number of weights, fixed ones included.
    """

    def __init__(self, data: CodedData, options: Options) -> None:
        self._data, self._options = data, options
        self._layout, problem = prepare(data, options)
        self._trainer, self._lock = Trainer(problem), threading.Lock()
        self.size = self._layout.weight_count

    def __call__(self, weights: ArrayLike) -> tuple[float, Floats]:
        """Give the error plus any penalty, and its gradient, which is 0 at fixed weights.

        Args:
            weights: A vector of `size` numbers, in the order of `weight_names`.
        """
        vector = self._checked(weights)
        with self._lock:
            return self._trainer.evaluate(vector)

    @property
    def weight_names(self) -> list[str]:
        """neuralnet's names for the weights, in their order."""
        problem = self._trainer.problem
        return problem.network.weight_names(*problem.names)

    def start(self, seed: Seed = None) -> Floats:
        """Draw the start weights that `train` draws with this seed."""
        return self._layout.starts(None, generator(seed))[0].weights

    def fit(self, weights: ArrayLike) -> Fit:
        """Give the `Fit` that has these weights, to predict with, plot or save."""
        stopped = {"stepmax": 1, "control": {"at_stepmax": "stop"}}
        options = vars(self._options) | stopped | {"startweights": self._checked(weights)}
        return replace(fit_quietly(self._data, with_defaults(options)), algorithm=None)

    def _checked(self, weights: ArrayLike) -> Floats:
        vector = arguments.array("weights", weights)
        if vector.shape != (self.size,):
            raise ValueError(f"'weights' must have the shape ({self.size},), not {vector.shape}.")
        return vector


def objective(
    X: object,
    y: object,
    hidden: int | Sequence[int] = 1,
    *,
    err_fct: Function | None = None,
    act_fct: Function = "logistic",
    linear_output: bool | None = None,
    output_act_fct: Function | None = None,
    exclude: ArrayLike | None = None,
    constant_weights: ArrayLike | None = None,
    decay: float = 0.0,
    sample_weight: ArrayLike | None = None,
) -> Objective:
    """Give a network's error and gradient on this data, as a function of its weights.

    The arguments are those of `train`.

    Returns:
        A function for `minimize`, SciPy's optimisers with `jac=True`, or a rule of your own.
    """
    given = {name: value for name, value in locals().items() if name not in ("X", "y")}
    # An algorithm that neuralnet lacks has no bytes to match, and so gets the fast pass.
    options = with_defaults(given | {"algorithm": "lbfgs"})
    return Objective(CodedData.from_arrays(X, y, options).for_many_fits(), options)
