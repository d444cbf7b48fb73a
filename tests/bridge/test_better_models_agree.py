"""Fits that neuralnet could not make have the same bytes in both languages."""

import numpy as np
import pytest

from neuralnet_py import cv_neuralnet, neuralnet
from neuralnet_py.bridge._fields import same_bytes
from neuralnet_py.bridge._values import from_r_value
from neuralnet_py.sklearn import NeuralNetClassifier, NeuralNetRegressor

SOFTMAX = {"output_act_fct": "softmax", "algorithm": "lbfgs", "decay": 0.1, "rep": 2}


@pytest.mark.parametrize(
    ("function", "formula", "in_r", "in_python"),
    [
        (cv_neuralnet, "y ~ a + b + grade", "", {}),
        (cv_neuralnet, "flag ~ size + b", "folds = d$colour", {"folds": "colour"}),
        (
            cv_neuralnet,
            "kind ~ a + b",
            "hidden = list(2, c(3, 2)), decay = c(0.1, 1), folds = 3, weights = size",
            {"hidden": [2, (3, 2)], "decay": [0.1, 1], "folds": 3, "sample_weight": "size"},
        ),
        (
            neuralnet,
            "kind ~ a + b",
            "output.act.fct = 'softmax', algorithm = 'lbfgs', decay = 0.1, rep = 2, "
            "validation = 0.3, scale = TRUE",
            SOFTMAX | {"validation": 0.3, "scale": True},
        ),
    ],
)
def test_one_seed_gives_one_model(r, frame, function, formula, in_r, in_python):
    if isinstance(in_python.get("folds"), str):
        in_python = in_python | {"folds": frame[in_python["folds"]]}
    fit = function(formula, frame, seed=7, threads=1, **in_python)
    name = function.__name__.replace("_", ".")
    code = f"""
        set.seed(7)
        fit <- neuralnetc::{name}({formula}, d, {in_r}{"," * bool(in_r)} threads = 3)
        list(weights = unlist(fit$weights), mean = predict(fit, d, rep = "mean"),
             loss = as.double(fit$cv$table$loss))
    """
    theirs = from_r_value(r(code, d=frame))
    assert same_bytes(theirs["weights"], np.concatenate([run.flat_weights for run in fit.runs]))
    assert same_bytes(theirs["mean"], fit.predict(frame, rep="mean"))
    assert same_bytes(theirs["loss"], np.array(fit.cv.loss if fit.cv else []))


@pytest.mark.parametrize("max_iter", [3, 200])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_r_predicts_as_an_estimator_does(r, frame, tmp_path, max_iter):
    X, path = frame[["a", "b"]], str(tmp_path / "model.json")
    classifier = NeuralNetClassifier(max_iter=max_iter, random_state=0).fit(X, frame.kind)
    regressor = NeuralNetRegressor(max_iter=max_iter, random_state=0).fit(X, frame.y)
    for model, kind, expected in [
        (classifier, "prob", classifier.predict_proba(X)),
        (regressor, "response", regressor.predict(X)[:, None]),
    ]:
        model.fit_.save(path)
        code = "as.matrix(predict(neuralnetc::read_model(path), d, type = kind))"
        assert same_bytes(from_r_value(r(code, path=path, d=frame, kind=kind)), expected)
