"""R's neuralnet for Python: the same bytes, many times faster."""

from . import _old_pickles  # noqa: F401
from ._model.file.reader import ModelFileError
from ._model.model import NotConvergedError
from ._model.run import Run
from ._model.search import Search
from ._native.core import VERSION
from ._native.settings import Option, algorithms, kernels
from ._support.warnings import ConvergenceWarning, FitWarning
from ._training.compare import AlgorithmComparison, compare_algorithms
from ._training.cross_validation import cv_neuralnet
from ._training.fit import Fit, load
from ._training.minimize import OptimizeResult, minimize
from ._training.objective import Objective, objective
from ._training.train import neuralnet, train

__all__ = [
    "AlgorithmComparison",
    "ConvergenceWarning",
    "Fit",
    "FitWarning",
    "ModelFileError",
    "NotConvergedError",
    "Objective",
    "OptimizeResult",
    "Option",
    "Run",
    "Search",
    "algorithms",
    "compare_algorithms",
    "cv_neuralnet",
    "kernels",
    "load",
    "minimize",
    "neuralnet",
    "objective",
    "train",
]

__version__ = VERSION
