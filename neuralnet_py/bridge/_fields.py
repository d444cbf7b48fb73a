"""Holds a Python fit against what the real neuralnet gave, field by field."""

from typing import Any

import numpy as np

from .._training.fit import Fit


def same_bytes(a: Any, b: Any) -> bool:
    """Compare numbers, text, or nested lists of them. -0 differs from 0; all NaNs are alike."""
    if isinstance(a, str) or isinstance(b, str):
        return bool(a == b)
    if isinstance(a, list) or isinstance(b, list):
        return len(a) == len(b) and all(map(same_bytes, a, b))
    a, b = np.atleast_1d(a).astype(np.float64), np.atleast_1d(b).astype(np.float64)
    if a.shape != b.shape:
        return False
    return bool(((a.view(np.int64) == b.view(np.int64)) | (np.isnan(a) & np.isnan(b))).all())


def field_agreement(real: dict[str, Any], fit: Fit) -> dict[str, bool]:
    """Say, under R's names, which fields agree with `real`, which is from `attempt_parts`."""
    theirs, ours = real["runs"], fit.runs
    agreement = {}
    if real["diverged"].item():
        # neuralnet stops at the first NaN, in the repetition after those that it finished.
        agreement["outcome"] = ours[len(theirs)].outcome == "non-finite"
        ours = ours[: len(theirs)]
    pairs = {
        "converged": [run.converged for run in ours],
        "steps": [run.steps for run in ours],
        "error": [run.error for run in ours],
        "reached.threshold": [run.reached_threshold for run in ours],
        "weights": [run.flat_weights for run in ours],
    }
    for name, values in pairs.items():
        agreement[name] = same_bytes([run[name] for run in theirs], values)
    if "fit" in real:
        agreement |= {name: same_bytes(*pair) for name, pair in _pairs(real["fit"], fit).items()}
    return agreement


def _pairs(theirs: dict[str, Any], fit: Fit) -> dict[str, tuple[object, object]]:
    pairs: dict[str, tuple[object, object]] = {
        "covariate": (theirs["covariate"], fit.covariate),
        "response": (theirs["response"], fit.response),
        "model.list": ([theirs["inputs"], theirs["outputs"]], [fit.input_names, fit.output_names]),
    }
    if not theirs["weights"]:
        return pairs
    kept = [at for at, run in enumerate(fit.runs) if run.converged]
    table = fit.result_matrix
    layers = [
        [*(units[:, 1:] for units in computed["neurons"]), computed["net.result"]]
        for computed in theirs["compute"]
    ]
    return pairs | {
        "startweights": (theirs["startweights"], [fit.runs[at].flat_startweights for at in kept]),
        "result.matrix": (
            [theirs["result_matrix"], theirs["result_names"]],
            [table.to_numpy(), list(table.index)],
        ),
        "net.result": (theirs["net_result"], [fit.runs[at].net_result for at in kept]),
        "generalized.weights": (
            theirs["generalized_weights"],
            [fit.generalized_weights(at).to_numpy() for at in kept],
        ),
        "predict": (theirs["predict"], [fit.predict(rep=at) for at in kept]),
        "compute": (layers, [fit.predict(rep=at, all_units=True) for at in kept]),
    }
