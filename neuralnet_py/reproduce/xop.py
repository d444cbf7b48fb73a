"""Janét et al.'s XOP problem: tell `x`, `O` and `+` apart, wherever they are in a 5 x 6 image."""

from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

CHARACTERS = np.array(
    [
        [[1, 0, 1], [0, 1, 0], [1, 0, 1]],
        [[1, 1, 1], [1, 0, 1], [1, 1, 1]],
        [[0, 1, 0], [1, 1, 1], [0, 1, 0]],
    ]
)
HEIGHT, WIDTH, FIELD, MAPS = 5, 6, 3, 3
MAP_WEIGHTS = (1 + FIELD * FIELD) * MAPS
OUTPUT_WEIGHTS = (1 + MAPS) * len(CHARACTERS)


def images() -> NDArray[np.float64]:
    """Each character in turn, at each of its positions."""
    margins = HEIGHT - FIELD, WIDTH - FIELD
    return np.array(
        [
            np.pad(character, [(top, margins[0] - top), (left, margins[1] - left)])
            for character, top, left in product(
                CHARACTERS, range(margins[0] + 1), range(margins[1] + 1)
            )
        ],
        dtype=float,
    )


def draw_start(generator: np.random.Generator) -> NDArray[np.float64]:
    return np.concatenate(
        [
            generator.uniform(-1e-3, 1e-3, MAP_WEIGHTS),
            generator.uniform(-1e-4, 1e-4, OUTPUT_WEIGHTS),
        ]
    )


class Network:
    """An objective for `minimize`: shared 3 x 3 feature maps, whose means feed the outputs."""

    def __init__(self) -> None:
        windows = sliding_window_view(images(), (FIELD, FIELD), axis=(1, 2))
        count, positions = len(windows), windows.shape[1] * windows.shape[2]
        # Most windows recur, so each distinct one is evaluated once.
        distinct, which = np.unique(windows.reshape(-1, FIELD * FIELD), axis=0, return_inverse=True)
        self._windows = np.column_stack([np.ones(len(distinct)), distinct])
        self._shares = np.eye(len(distinct))[which.reshape(count, positions)].mean(axis=1)
        self._targets = np.eye(len(CHARACTERS)).repeat(positions, axis=0)
        self.misses = self._targets  # outputs less targets, at the latest evaluation

    def __call__(self, weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """Half the summed squared error, and its gradient."""
        filters = weights[:MAP_WEIGHTS].reshape(-1, MAPS)
        top = weights[MAP_WEIGHTS:].reshape(1 + MAPS, -1)
        features = _logistic(self._windows @ filters)
        means = self._shares @ features
        outputs = _logistic(top[0] + means @ top[1:])
        self.misses = outputs - self._targets

        deltas = self.misses * outputs * (1 - outputs)
        feature_deltas = self._shares.T @ (deltas @ top[1:].T) * features * (1 - features)
        parts = self._windows.T @ feature_deltas, deltas.sum(axis=0), means.T @ deltas
        return float(np.vdot(self.misses, self.misses)) / 2, np.concatenate(parts, axis=None)


def _logistic(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(0.5 * values)  # unlike exp, this cannot overflow
