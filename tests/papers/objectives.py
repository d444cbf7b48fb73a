"""Objectives for the tests: each takes a point, and gives the error and the gradient."""

import math

import numpy as np


def wavy_bowl(seed, size):
    """A random non-negative surface with coupled weights and many local minima."""
    generator = np.random.default_rng(seed)
    mixing = generator.normal(size=(size, size))
    waves = generator.normal(scale=10 ** generator.uniform(-0.5, 1), size=(size, size))
    phases = generator.uniform(0, 2 * np.pi, size)

    def objective(point):
        mixed, angles = mixing @ point, waves @ point + phases
        error = mixed @ mixed / 2 + np.sum(1 + np.sin(angles))
        return float(error), (mixed @ mixing + np.cos(angles) @ waves).tolist()

    return objective


def terraces(seed, size):
    """Coarsely rounded, so that errors tie, and gradients tie or are exactly 0."""
    smooth = wavy_bowl(seed, size)

    def objective(point):
        error, gradient = smooth(point)
        return float(np.round(error, 1)), np.round(gradient).tolist()

    return objective


def narrow_valley(point):
    x, y = point
    return (0.001 * x * x + 1e4 * y * y) / 2, [0.001 * x, 1e4 * y]


def narrow_pit(point):
    (w,) = point
    depth = math.exp(-1e4 * w * w)
    return 1 - depth, [2e4 * w * depth]


def bowl(point):
    return float(point @ point), 2 * point


def recording(objective):
    """Give the objective again, with the list in which it notes each point."""
    points = []

    def noting(point):
        points.append(list(point))
        return objective(point)

    return noting, points


def with_rate(algorithm):
    """Keywords that every algorithm accepts: backprop needs a rate, and lbfgs has none."""
    return {"algorithm": algorithm, "learningrate": None if algorithm == "lbfgs" else 0.01}


def classification(seed, rows=60):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, 3))
    return x, np.column_stack([x[:, 0] * x[:, 1] > 0, x[:, 2] > 0]).astype(float)
