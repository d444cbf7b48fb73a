"""Held-out losses and times of cv.neuralnet() beside other learners."""

import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from neuralnet_py.bridge._session import r_code
from neuralnet_py.bridge._values import from_r_value

from ..table import Table, duration

FILES = Path(__file__).with_name("data.R"), Path(__file__).with_name("learners.R")
TITLES = {"fresh": "Data that no tuning used", "tuning": "Data that the defaults were chosen on"}
LEARNERS = "cv.neuralnet", "nnet", "MLP", "ranger", "linear"


def score_mlp(split: dict[str, Any], seed: int) -> tuple[float, float]:
    """scikit-learn's defaults, on scaled predictors and a scaled response."""
    x, y, new_x, new_y = (split[part] for part in ("x", "y", "test_x", "test_y"))
    began = time.process_time()
    if split["classes"][0]:
        shares = MLPClassifier(random_state=seed).fit(x, y).predict_proba(new_x)
        right = shares[np.arange(len(new_y)), new_y.astype(int) - 1]
        loss = -np.log(np.maximum(right, 1e-15)).mean()
    else:
        model = MLPRegressor(random_state=seed).fit(x, (y - y.mean()) / y.std())
        loss = np.sqrt(np.mean((model.predict(new_x) * y.std() + y.mean() - new_y) ** 2))
    return loss, time.process_time() - began


def measure(r: Any, group: str, name: str) -> tuple[list[object], np.ndarray]:
    """Describe a data set, and give each learner's mean loss and seconds."""
    first = from_r_value(r["split_numbers"](r["split_data"](group, name, 1)))
    rows, classes = len(first["y"]) + len(first["test_y"]), int(first["classes"][0])
    splits = 6 if rows < 500 else 3 if rows < 2000 else 2
    scores = np.zeros((len(LEARNERS), 2))
    for seed in range(1, splits + 1):
        split = r["split_data"](group, name, seed)
        for at, learner in enumerate(LEARNERS):
            if learner == "MLP":
                scores[at] += score_mlp(from_r_value(r["split_numbers"](split)), seed)
            else:
                scores[at] += list(r["score_learner"](learner, split, seed))
    task = f"{classes} classes" if classes else "regression"
    return [name, rows, first["x"].shape[1], task, splits], scores / splits


def run_group(group: str) -> None:
    r = r_code(*FILES)
    others = [learner for learner in LEARNERS if learner != "nnet"]
    shape = "Data", "Rows", "Inputs", "Task", "Splits"
    table = Table(TITLES[group], *shape, "nnet's loss", *others, "Our time", "Of nnet's")
    ratios = []
    for name in r["data_names"](group):
        description, scores = measure(r, group, str(name))
        relative = scores / scores[1]
        ratios.append([*np.delete(relative[:, 0], 1), relative[0, 1]])
        *losses, share = (f"{ratio:.2f}" for ratio in ratios[-1])
        table.row(*description, f"{scores[1, 0]:.4g}", *losses, duration(scores[0, 1]), share)
    for title, summary in ("geometric mean", geometric_mean), ("worst", max):
        *losses, share = (f"{summary(column):.2f}" for column in zip(*ratios, strict=True))
        table.row(title, *[""] * len(shape), *losses, "", share)
