import numpy as np
import pandas as pd
import pytest

from neuralnet_py.bridge._session import rinterface
from neuralnet_py.bridge._values import as_r


@pytest.fixture(scope="session")
def r():
    """Evaluates R code in a scope that holds the keyword arguments."""
    base = rinterface().baseenv

    def evaluate(code, **values):
        scope = base["list2env"](as_r(values), parent=rinterface().globalenv)
        return base["eval"](rinterface().parse(code), scope)

    return evaluate


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 60))
    return pd.DataFrame(
        {
            "y": np.tanh(a * b) / 3 + 0.5,
            "a": a,
            "b": b,
            "size": rng.uniform(0.5, 3, 60),
            "count": rng.integers(0, 3, 60),
            "flag": a > 0.3,
            "colour": rng.choice(["red", "Green", "blue"], 60),
            "grade": pd.Categorical(rng.choice(["low", "high"], 60), ["low", "mid", "high"]),
            "kind": np.where(a + b > 0.5, "up", np.where(a > b, "right", "left")),
        }
    )
