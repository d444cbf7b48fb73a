"""to_r, from_r and the values beneath them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import neuralnet_py
from neuralnet_py import bridge
from neuralnet_py.bridge import _to_r
from neuralnet_py.bridge._fields import same_bytes
from neuralnet_py.bridge._session import r_code
from neuralnet_py.bridge._values import as_r, from_r_value

CALLS = {
    "regression": ("y ~ a + b", {"hidden": (3, 2), "rep": 2, "likelihood": True}),
    "no hidden layer": ("y + size ~ a + b", {"hidden": 0}),
    "one predictor": ("y ~ a", {"act_fct": "tanh"}),
    "classes": ("kind ~ a + b", {"hidden": 3, "linear_output": False, "err_fct": "ce"}),
    "logical": ("flag ~ a + b", {"linear_output": False}),
    "fixed weights": ("y ~ a + b", {"exclude": [1.0, 4.0], "constant_weights": 0.5}),
}


@pytest.fixture(params=["numbered", "named"])
def rows(frame, request):
    # Sorted, as neuralnet mislabels classes that are not first seen in order.
    rows = frame.sort_values("kind", ignore_index=True)
    return rows.rename(index="row {}".format) if request.param == "named" else rows


@pytest.fixture(params=CALLS)
def pair(request, rows, r):
    """The real neuralnet's fit and ours."""
    formula, arguments = CALLS[request.param]
    arguments = arguments | {"threshold": 0.1}
    spelt = {name.replace("_", "."): value for name, value in arguments.items()}
    real = r(
        "set.seed(1); do.call(neuralnet::neuralnet, arguments)",
        arguments=spelt | {"formula": formula, "data": rows},
    )
    with bridge.r_arithmetic():
        return real, neuralnet_py.neuralnet(formula, rows, seed=1, **arguments)


def differing_fields(expected, actual):
    agreement = r_code()["fit_agreement"](expected, actual)
    return [name for name, agrees in zip(agreement.names, agreement, strict=True) if not agrees]


@pytest.mark.parametrize("has_neuralnetc", [True, False])
def test_to_r_gives_neuralnets_object(pair, rows, r, monkeypatch, has_neuralnetc):
    monkeypatch.setattr(_to_r, "has_package", lambda _: has_neuralnetc)
    real, fit = pair
    with bridge.r_arithmetic():
        converted = bridge.to_r(fit, rows)
    assert differing_fields(real, converted) == []
    assert list(converted.names) == list(real.names)
    assert ("neuralnetc" in converted.rclass) == has_neuralnetc
    r("pdf(NULL); neuralnet::gwplot(nn); dev.off()", nn=converted)


def test_from_r_gives_our_fit(pair, rows):
    real, fit = pair
    converted = bridge.from_r(real)
    pd.testing.assert_frame_equal(converted.result_matrix, fit.result_matrix, check_exact=True)
    for at, run in enumerate(fit.runs):
        assert same_bytes(converted.runs[at].startweights, run.startweights)
        assert same_bytes(converted.runs[at].net_result, run.net_result)
        assert same_bytes(converted.predict(rows.iloc[:, ::-1], rep=at), run.net_result)
    assert same_bytes(pickle.loads(pickle.dumps(converted)).weights, fit.weights)


def test_there_and_back(pair, rows):
    real, _ = pair
    assert differing_fields(real, bridge.to_r(bridge.from_r(real), rows)) == []


@pytest.mark.parametrize(
    ("response", "outputs"),
    [
        ("size", ["big", "small"]),
        ("toupper(size)", ["BIG", "SMALL"]),
        ("factor(10 * big)", ["0", "10"]),
        ("small + big", ["small", "big"]),
        ("big + small", ["big", "small"]),
    ],
)
@pytest.mark.parametrize("order", [[-1, 1], [1, -1]])
def test_from_r_labels_each_output_rightly(r, response, outputs, order):
    x = np.array(order * 2, float)
    data = pd.DataFrame({"x": x, "size": np.where(x > 0, "big", "small"), "big": x > 0})
    nn = r(
        "set.seed(1); neuralnet::neuralnet(formula, data, 0)",
        formula=f"{response} ~ x",
        data=data.assign(small=x < 0),
    )
    fit = bridge.from_r(nn)
    assert fit.output_names == outputs
    assert outputs[fit.predict([1.0]).argmax()] in ("big", "BIG", "10")


def test_coded_predictors_and_unconverged_runs_cross_both_ways(frame, r):
    with pytest.warns(neuralnet_py.ConvergenceWarning):
        fit = neuralnet_py.neuralnet(
            "y ~ log(size) + colour", frame, 2, act_fct="relu", rep=6, stepmax=60, seed=1
        )
    assert fit.converged
    nn = bridge.to_r(fit)
    assert same_bytes(from_r_value(r("predict(nn, frame)", nn=nn, frame=frame)), fit.predict(frame))
    back = bridge.from_r(nn)
    assert [run.outcome for run in back.runs] == [run.outcome for run in fit.runs]
    assert same_bytes([run.weights for run in back.runs], [run.weights for run in fit.runs])
    assert same_bytes(back.predict(frame), fit.predict(frame))
    with pytest.raises(ValueError, match="cannot be resumed"):
        back.resume(1e5)
    assert "cannot be resumed" in r("try(neuralnetc::resume(nn, 1e5), silent = TRUE)", nn=nn)[0]


BEYOND_NEURALNET = {
    "softmax": ("kind ~ a + colour", {"output_act_fct": "softmax", "decay": 0.1}),
    "scaled": ("y ~ a + size", {"scale": True, "decay": 0.01, "algorithm": "lbfgs"}),
    "weighted": ("y ~ a + b", {"sample_weight": np.arange(60) % 3 / 2}),
    "validated": ("y ~ a + b", {"validation": 0.25}),
    "budget": ("y ~ a + b", {"stepmax": 5, "control": {"at_stepmax": "stop"}}),
}


@pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
@pytest.mark.parametrize("case", BEYOND_NEURALNET)
def test_fits_that_neuralnet_could_not_make_cross_both_ways(frame, r, case):
    formula, arguments = BEYOND_NEURALNET[case]
    fit = neuralnet_py.neuralnet(formula, frame, 2, rep=2, seed=1, **arguments)
    spelt = {name.replace("_", "."): value for name, value in arguments.items()}
    spelt["weights"] = spelt.pop("sample.weight", None)
    native = r(
        "set.seed(1); suppressWarnings(do.call(neuralnetc::neuralnet, arguments))",
        arguments=spelt | {"formula": formula, "data": frame, "hidden": 2, "rep": 2},
    )
    expected = fit.predict(frame, rep="mean")
    converted = bridge.to_r(fit, frame)
    in_r = r("predict(nn, frame, rep = 'mean')", nn=converted, frame=frame)
    assert same_bytes(from_r_value(in_r), expected)
    rows = "attr(nn, 'training')[c('case_weights', 'held_out')]"
    assert r(f"identical({rows}, {rows.replace('nn', 'native')})", nn=converted, native=native)[0]

    for back in map(bridge.from_r, (native, converted)):
        assert same_bytes(back.predict(frame, rep="mean"), expected)
        assert (back.decay, back.scale) == (fit.decay, fit.scale)
        assert same_bytes(back.runs[1].net_result, fit.runs[1].net_result)
        # An edit has the error computed afresh, from the rows and weights that training had.
        back.weights[1][0][0, 0] += 1e-12
        assert back.runs[1].error == pytest.approx(fit.runs[1].error)


def test_a_cross_validated_fit_still_predicts_its_mean(frame, r):
    fit = neuralnet_py.cv_neuralnet("kind ~ a + b", frame, hidden=2, rep=2, seed=1)
    nn, expected = bridge.to_r(fit), fit.predict(frame, rep="mean")
    assert same_bytes(from_r_value(r("predict(nn, frame)", nn=nn, frame=frame)), expected)
    back = bridge.from_r(nn)
    assert same_bytes(back.predict(frame), expected)
    assert back.cv.loss == fit.cv.loss


def test_softmax_is_never_left_to_neuralnets_predict(frame, monkeypatch):
    monkeypatch.setattr(_to_r, "has_package", lambda _: False)
    fit = neuralnet_py.neuralnet("kind ~ a + b", frame, 0, output_act_fct="softmax", decay=1)
    assert "neuralnetc" in bridge.to_r(fit).rclass


def test_from_r_follows_weights_that_were_edited(frame, r):
    nn = r(
        """set.seed(1)
        nn <- neuralnetc::neuralnet(y ~ a + b, frame, 2, threshold = 0.5)
        nn$weights[[1]][[2]][1] <- 5
        nn""",
        frame=frame,
    )
    fit = bridge.from_r(nn)
    assert fit.weights[0][1][0, 0] == 5
    assert same_bytes(fit.runs[0].net_result, fit.predict(frame))


def test_what_cannot_cross_is_refused(frame, r):
    custom = neuralnet_py.neuralnet("y ~ a", frame, act_fct=(np.sin, np.cos), seed=1)
    with pytest.raises(ValueError, match="act_fct"):
        bridge.to_r(custom)
    with pytest.raises(TypeError, match="'fit'"):
        bridge.to_r(frame)
    with pytest.raises(TypeError, match="'nn'"):
        bridge.from_r(r("list(1)"))
    fit = "suppressWarnings(neuralnet::neuralnet(y ~ a, frame, {}))".format
    with pytest.raises(ValueError, match=r"act\.fct"):
        bridge.from_r(r(fit("act.fct = function(x) sin(x), threshold = 1"), frame=frame))
    with pytest.raises(neuralnet_py.NotConvergedError):
        bridge.from_r(r(fit("stepmax = 2"), frame=frame))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(np.float64, array_shapes(max_dims=2), elements=st.floats()))
def test_floats_keep_their_bits(values):
    assert from_r_value(as_r(values)).tobytes() == values.tobytes()


def test_columns_keep_their_type_and_gaps(r):
    frame = pd.DataFrame(
        {
            "big": [2**40, 1],
            "whole": pd.array([1, None], "Int64"),
            "real": np.array([0.5, np.nan], np.float32),
            "logical": pd.array([True, None], "boolean"),
            "text": ["é", None],
            "factor": pd.Categorical(["b", None], ["b", "a"], ordered=True),
        }
    )
    expected = """data.frame(
        big = c(2^40, 1), whole = c(1L, NA), real = c(0.5, NA), logical = c(TRUE, NA),
        text = c("\\u00e9", NA), factor = ordered(c("b", NA), c("b", "a")))"""
    assert r(f"identical(frame, {expected})", frame=frame)[0]
