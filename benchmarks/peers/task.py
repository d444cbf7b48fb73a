"""What every peer is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# neuralnet's defaults
FIRST_RATE, RATE_MIN, RATE_MAX, MINUS, PLUS = 0.1, 1e-10, 0.1, 0.5, 1.2
REPEATS = 3


@dataclass(frozen=True)
class Task:
    x: Array
    y: Array
    sizes: tuple[int, ...]
    linear_output: bool
    start: Array
    steps: int

    def layers(self, weights: Array) -> list[Array]:
        """A units x (1 + inputs) matrix for each layer, with the bias in its first column."""
        shapes = [(units, 1 + inputs) for inputs, units in pairwise(self.sizes)]
        parts = np.split(
            weights, np.cumsum([rows * columns for rows, columns in shapes[:-1]], dtype=int)
        )
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def is_logistic(self, layer: int) -> bool:
        return layer < len(self.sizes) - 2 or not self.linear_output

    def error(self, weights: Array) -> float:
        values = self.x
        for index, layer in enumerate(self.layers(weights)):
            values = layer[:, 0] + values @ layer[:, 1:].T
            if self.is_logistic(index):
                values = (1 + np.tanh(values / 2)) / 2
        return float(np.sum((values - self.y) ** 2) / 2)


@dataclass(frozen=True)
class Trained:
    weights: Array
    seconds: float
    compile_seconds: float = 0.0


def timed(prepare: Callable[[], Callable[[], Array]]) -> Trained:
    """`prepare` sets a network up, untimed, and gives a function that trains it."""
    seconds = []
    for _ in range(REPEATS):
        train = prepare()
        began = perf_counter()
        weights = train()
        seconds.append(perf_counter() - began)
    return Trained(weights, median(seconds))
