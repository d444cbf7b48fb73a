"""Verdicts that are never kinder than the figures behind them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import pandas as pd

# True only beyond chance, False as soon as the figure disagrees, and None in between.
Verdict = bool | None

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A figure measured from random starts, with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def exceeds(self, line: float) -> Verdict:
        return (self.low > line or None) if self.value > line else False

    def is_at_most(self, line: float) -> Verdict:
        return (self.high <= line or None) if self.value <= line else False

    def __str__(self) -> str:
        return f"{self.value:.1f}% ({self.low:.1f} to {self.high:.1f})"


def percent(share: float, count: int) -> Estimate:
    """A share of `count` starts, in percent, with Wilson's interval."""
    spread = _Z**2 / count
    centre = share + spread / 2
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = (100 * (centre + side * half) / (1 + spread) for side in (-1, 1))
    return Estimate(100 * share, max(low, 0), min(high, 100))


def mean(values: pd.Series) -> Estimate:
    """The mean of the values that are not missing."""
    half = _Z * values.sem()
    return Estimate(*map(float, (values.mean(), values.mean() - half, values.mean() + half)))


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return False if False in found else None if None in found else True
