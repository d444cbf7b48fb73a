"""R's neuralnet for Python: the same bytes, many times sooner."""

from ._fit import Fit, NotConvergedError
from ._minimize import OptimizeResult, minimize
from ._model_file.fields import ModelFileError
from ._model_file.reader import load
from ._run import Run
from ._settings import Option, algorithms, kernels
from ._train import neuralnet, train
from ._warnings import ConvergenceWarning, FitWarning

__all__ = [
    "ConvergenceWarning",
    "Fit",
    "FitWarning",
    "ModelFileError",
    "NotConvergedError",
    "OptimizeResult",
    "Option",
    "Run",
    "algorithms",
    "kernels",
    "load",
    "minimize",
    "neuralnet",
    "train",
]
