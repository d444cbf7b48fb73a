"""The weights' sandwich covariance, and the intervals that follow from it."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from .._native.core import Flags, Floats
from .._native.trainer import Trainer
from .._support import arguments
from .model import Model, Rep
from .run import Run


def covariance(fit: Model, rep: Rep) -> pd.DataFrame:
    of_free, _, free = _sandwich(fit, _one_network(fit, rep))
    whole = np.zeros((len(free), len(free)))
    whole[np.ix_(free, free)] = of_free
    return pd.DataFrame(whole, fit.weight_names, fit.weight_names, copy=False)


def confidence_intervals(fit: Model, alpha: float, rep: Rep) -> pd.DataFrame:
    if not 0 < arguments.number("alpha", alpha) < 1:
        raise ValueError("'alpha' must be between 0 and 1.")
    run = _one_network(fit, rep)
    of_free, nic, free = _sandwich(fit, run)
    errors = np.full(len(free), np.nan)
    errors[free] = np.sqrt(of_free.diagonal())
    weights, margins = run.flat_weights, -NormalDist().inv_cdf(alpha / 2) * errors
    columns = {"estimate": weights, "std_error": errors}
    columns |= {"lower": weights - margins, "upper": weights + margins}
    table = pd.DataFrame(columns, fit.weight_names)
    table.attrs["nic"] = nic
    return table


def _one_network(fit: Model, rep: Rep) -> Run:
    run, *others = fit.chosen(rep)
    if others:
        raise ValueError(
            "A mean of networks has no weights of its own. Choose one with 'rep', as in rep=0."
        )
    return run


def _sandwich(fit: Model, run: Run) -> tuple[Floats, float, Flags]:
    """Give the free weights' covariance, the NIC, and which weights are free."""
    of_free, nic = Trainer(fit.training).covariance(run.flat_weights)
    if np.isnan(nic):
        raise ValueError(
            "The data do not identify the weights: predictors are collinear, or units are "
            "redundant or saturated. Use fewer predictors or hidden units, or a 'decay'."
        )
    fixed = fit.network.fixed
    return of_free, nic, np.full(len(run.flat_weights), True) if fixed is None else ~fixed
