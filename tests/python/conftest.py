import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pandas as pd
import pytest

from neuralnet_py import FitWarning, neuralnet


@pytest.fixture
def xor():
    return pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})


@pytest.fixture
def frame():
    """Sixty rows with every common kind of column. `kind` is separable by `a`."""
    random = np.random.default_rng(1)
    a, b, c = random.uniform(0.1, 1, (3, 60))
    return pd.DataFrame(
        {
            "y": 0.5 * a + 0.3 * b * c,
            "a": a,
            "b": b,
            "c": c,
            "f": np.resize(["v", "u", "w"], 60),
            "g": pd.Categorical(np.resize(["lo", "hi"], 60), ["lo", "hi"]),
            "flag": b > 0.5,
            "kind": np.select([a < 0.4, a < 0.7], ["small", "medium"], "large"),
        }
    )


@pytest.fixture
def untrained():
    """Fit without a single update, to see how the data was coded."""

    def fit(formula, data, **options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FitWarning)
            return neuralnet(formula, data, **{"threshold": 1e300, "seed": 1, **options})

    return fit


@pytest.fixture
def run_python():
    """Run a script in a new interpreter, and give what it printed."""

    def run(script):
        command = [sys.executable, "-c", textwrap.dedent(script)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def fingerprint():
    """Reduce a fit to bytes and numbers that `==` compares exactly."""

    def reduce(fit):
        return [
            (
                run.outcome,
                run.steps,
                run.flat_startweights.tobytes(),
                run.flat_weights.tobytes(),
                np.array([run.error, run.reached_threshold]).tobytes(),
            )
            for run in fit.runs
        ]

    return reduce
