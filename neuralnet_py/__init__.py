"""R's neuralnet for Python: the same bytes, many times sooner."""

from ._fit import Fit, NotConvergedError
from ._run import Run
from ._settings import Option, algorithms, kernels
from ._train import neuralnet, train
from ._warnings import ConvergenceWarning, FitWarning

__all__ = [
    "ConvergenceWarning",
    "Fit",
    "FitWarning",
    "NotConvergedError",
    "Option",
    "Run",
    "algorithms",
    "kernels",
    "neuralnet",
    "train",
]
