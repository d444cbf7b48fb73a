"""Training many networks, where a run that fails is a result like any other."""

import warnings
from typing import Any

import pandas as pd

from .._model.run import Run
from .._support.warnings import FitWarning
from .._training.train import train

SEED = 1  # of the random starts, unless the command gives another


def train_runs(x: object, y: object, **arguments: Any) -> list[Run]:
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        return list(train(x, y, **arguments).runs)


def is_accepted(trace: pd.DataFrame) -> pd.Series:
    """Flag the rows of an unthinned trace that ARCprop did not reject."""
    return trace.rejections.diff().fillna(0) == 0
