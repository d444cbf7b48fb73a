import dataclasses
import itertools
import json

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

from neuralnet_py import train
from neuralnet_py._design import trees
from neuralnet_py._model.onnx import functions
from neuralnet_py._model.onnx.graph import Graph
from neuralnet_py._native.core import ACTIVATIONS
from neuralnet_py.sklearn import NeuralNetClassifier


def session(model):
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def serve(model, data):
    """Run a model on the columns of a frame, or on a matrix, and give its outputs by name."""
    server = session(model)
    types = {"tensor(double)": np.float64, "tensor(float)": np.float32, "tensor(string)": object}
    feed = {
        x.name: np.asarray(data[x.name] if len(x.shape) == 1 else data, types[x.type])
        for x in server.get_inputs()
    }
    return dict(zip([x.name for x in server.get_outputs()], server.run(None, feed), strict=True))


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("hidden", [0, (4, 3)])
def test_every_activation_of_the_core(untrained, frame, activation, hidden):
    inner = "tanh" if activation == "softmax" else activation
    fit = untrained(
        "kind ~ a + b", frame, hidden=hidden, act_fct=inner, output_act_fct=activation, exclude=2
    )
    inputs = np.vstack([fit.covariate, 1000 * fit.covariate, -50 * fit.covariate, [[np.nan, 1]]])
    served = serve(fit.to_onnx(), inputs)
    assert_close(served["outputs"], fit.predict(inputs))
    assert_close(served["probabilities"][:60], fit.predict(inputs, type="prob")[:60])
    assert served["label"][:60].tolist() == fit.predict(inputs, type="class")[:60].tolist()
    assert served["label"][-1] == ""
    assert np.isnan(served["probabilities"][-1]).all()


@pytest.mark.parametrize(("name", "arity"), trees.FUNCTIONS)
def test_every_function_of_the_trees(name, arity):
    edges = [0, 1, -1, 2, -2, 0.5, 2.5, -1e-9, 0.15, 0.1, 8, 1000, 2.675, np.nan, np.inf, -np.inf]
    values = np.array([*edges, *np.random.default_rng(1).normal(size=20 // arity**2)])
    arguments = np.array([*itertools.product(values, repeat=arity)]).T.copy()
    if (name, arity) == ("round", 2):
        arguments = arguments[:, abs(arguments[1]) < 100]
    graph = Graph([])
    inputs = [graph.input(f"x{i}", np.float64) for i in range(arity)]
    graph.output("y", functions.FUNCTIONS[name, arity](*inputs), np.float64)
    served = serve(graph.model({}), {f"x{i}": x for i, x in enumerate(arguments)})
    with np.errstate(all="ignore"):
        assert_close(served["y"], trees.FUNCTIONS[name, arity](*arguments))


@pytest.mark.parametrize(
    "formula",
    [
        "y + c ~ .",
        "y ~ scale(a) * f + g:b + I(g != 'lo') + I(f == kind)",
        "y ~ factor(round(3 * c) / 10) + factor(b > 0.5) + flag + floor(log10(1000 + 0 * a))",
    ],
)
def test_the_graph_codes_the_raw_columns(untrained, frame, formula):
    fit = untrained(formula, frame, hidden=3)
    assert_close(serve(fit.to_onnx(), frame)["outputs"], fit.predict(frame))
    assert serve(fit.to_onnx(), frame[:0])["outputs"].shape == (0, len(fit.output_names))


def test_float32_columns_and_times(untrained, frame):
    seconds = 1.7e9 + np.arange(60)
    frame = frame.assign(
        time=pd.to_datetime(seconds, unit="s", utc=True), dose=np.resize([0.1, 0.7], 60)
    )
    fit = untrained("y ~ log(a) + scale(time) + factor(dose)", frame)
    outputs = serve(fit.to_onnx(dtype="float32"), frame.assign(time=seconds))["outputs"]
    assert outputs.dtype == np.float32
    np.testing.assert_allclose(outputs, fit.predict(frame), atol=1e-6)


@pytest.mark.parametrize(
    ("formula", "column", "value"),
    [("y ~ f + a", "f", "other"), ("y ~ factor(round(a))", "a", 7.0), ("y ~ a:g", "g", "LO")],
)
def test_an_unknown_level_fails_by_name(untrained, frame, formula, column, value):
    model = untrained(formula, frame).to_onnx()
    with pytest.raises(Exception, match="has a level that training did not see"):
        serve(model, frame.assign(**{column: value}))


@pytest.mark.parametrize("term", ["f", "I(f != 'u')", "I(b > 0.5)", "factor(round(b))", "sign(b)"])
@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, ""])
def test_a_missing_value_gives_no_answer(untrained, frame, term, missing):
    fit = untrained(f"flag ~ a + {term}", frame, act_fct="relu")
    data = frame[:2].assign(f=pd.Series([missing, "u"], dtype=object), b=[np.nan, 1])
    served = serve(fit.to_onnx(), data)
    assert np.isnan(served["outputs"][:, 0]).tolist() == [True, False]
    assert np.isnan(served["probabilities"][0]).all()
    assert served["label"][0] == np.iinfo(np.int64).min


@pytest.mark.parametrize(
    "response",
    [
        pd.Categorical(np.resize(["b", "a", "c"], 60), ["c", "unused", "a", "b"]),
        pd.Categorical(np.resize([10, -1, 2], 60)),
        pd.Categorical(np.resize([0.5, 2], 60)),
        np.resize([True, False], 60),
        np.resize([0, 1], 60),
    ],
    ids=["text", "integers", "floats", "logical", "0/1"],
)
def test_labels_and_probabilities_are_predicts(untrained, frame, response):
    fit = untrained("y ~ scale(a) + f", frame.assign(y=response), hidden=0, seed=3)
    model = fit.to_onnx()
    served, probabilities = serve(model, frame), fit.predict(frame, type="prob")
    assert served["label"].tolist() == fit.predict(frame, type="class").tolist()
    assert_close(served["probabilities"], probabilities)
    metadata = session(model).get_modelmeta().custom_metadata_map
    assert json.loads(metadata["classes"]) == probabilities.columns.tolist()


@pytest.mark.parametrize("target", ["kind", "flag", "f"])
def test_an_estimator_is_served_as_it_predicts(frame, target):
    X, y = frame[["a", "b"]].to_numpy(), frame[target]
    classifier = NeuralNetClassifier(hidden=3, random_state=1).fit(X, y)
    served = serve(classifier.fit_.to_onnx(), X)
    assert served["label"].tolist() == classifier.predict(X).tolist()
    assert_close(served["probabilities"], classifier.predict_proba(X))


def test_several_labels_have_their_probabilities_as_outputs(frame):
    X = frame[["a", "b"]].to_numpy()
    classifier = NeuralNetClassifier(hidden=3, random_state=1).fit(X, X > 0.5)
    (outputs,) = serve(classifier.fit_.to_onnx(), X).values()
    assert_close(outputs, classifier.predict_proba(X))


def test_the_mean_of_repetitions(untrained, frame):
    fit = untrained("kind ~ a + f", frame, rep=3, output_act_fct="softmax")
    for rep in ("mean", [0, 2], 1):
        expected = fit.predict(frame, rep=rep, type="prob")
        assert_close(serve(fit.to_onnx(rep=rep), frame)["probabilities"], expected)
    averaged = dataclasses.replace(fit, default_rep="mean")
    assert_close(serve(averaged.to_onnx(), frame)["outputs"], fit.predict(frame, rep="mean"))


def test_numeric_predictors_are_one_matrix_unless_columns_are_asked_for(frame, tmp_path):
    fit = train(frame[["a", "b"]], frame.y, seed=1)
    fit.to_onnx(tmp_path / "net.onnx")
    server = onnxruntime.InferenceSession(tmp_path / "net.onnx")
    (outputs,) = server.run(None, {"inputs": fit.covariate})
    assert_close(outputs, fit.predict())
    assert_close(serve(fit.to_onnx(inputs="columns"), frame)["outputs"], outputs)


def test_columns_of_different_lengths_fail(untrained, frame):
    model = untrained("y ~ a + b", frame).to_onnx(inputs="columns")
    with pytest.raises(Exception, match="mismatched"):
        serve(model, {"a": [1, 2, 3], "b": [1]})


def test_columns_may_have_the_graphs_own_names(untrained, frame):
    frame = frame.rename(columns={"a": "outputs", "f": "label", "b": "Cast0"})
    fit = untrained("kind ~ outputs + label + Cast0", frame)
    assert_close(serve(fit.to_onnx(), frame)["outputs_"], fit.predict(frame))


def test_python_code_is_refused_but_the_network_behind_it_is_not(untrained, frame):
    with pytest.raises(ValueError, match="custom 'act_fct'"):
        untrained("y ~ a", frame, act_fct=(np.sin, np.cos)).to_onnx()
    fit = untrained("y ~ mine(a) + f", frame, context={"mine": np.cbrt})
    with pytest.raises(ValueError, match=r"mine\(a\).*inputs='matrix'"):
        fit.to_onnx()
    assert_close(serve(fit.to_onnx(inputs="matrix"), fit.covariate)["outputs"], fit.predict())
