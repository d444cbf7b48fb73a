"""A run's one vector of weights is the source of all that is asked of it."""

import pickle

import numpy as np
import pytest

from neuralnet_py import load, neuralnet
from neuralnet_py.sklearn import NeuralNetRegressor

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")

LAYER = np.array([[0.5], [0.0], [2.0]])
EDITS = {
    "elements": lambda fit: fit.runs[0].weights[1].__setitem__(..., LAYER),
    "layer": lambda fit: fit.runs[0].weights.__setitem__(1, LAYER),
    "slice": lambda fit: fit.weights[0].__setitem__(slice(1, 2), [LAYER.tolist()]),
    "repetition": lambda fit: fit.weights.__setitem__(0, [fit.weights[0][0], LAYER]),
    "vector": lambda fit: fit.runs[0].flat_weights.__setitem__(slice(-3, None), LAYER[:, 0]),
}


@pytest.mark.parametrize("edit", EDITS)
def test_everything_follows_an_edit(frame, tmp_path, edit):
    fit = neuralnet("y ~ a + b", frame, 2, seed=1, likelihood=True)
    expected = 0.5 + 2 * fit.predict(all_units=True)[1][:, 1:]
    EDITS[edit](fit)
    fit.save(tmp_path / "model.json")
    assert (load(tmp_path / "model.json").predict(frame) == expected).all()
    for seen in (fit, pickle.loads(pickle.dumps(fit))):
        assert seen.coef().tolist()[-3:] == [0.5, 0, 2]
        assert (seen.predict() == expected).all()
        assert (seen.runs[0].net_result == expected).all()
        error = ((fit.response - expected) ** 2).sum() / 2
        figures = seen.result_matrix.loc[["error", "aic"], 0].tolist()
        assert figures == pytest.approx([error, 2 * error + 18])


def test_an_edit_that_does_not_fit_changes_nothing(frame):
    fit = neuralnet("y ~ a + b", frame, 2, seed=1)
    with pytest.raises(ValueError, match=r"\(3, 1\), not \(1, 3\)"):
        fit.weights[0] = [np.zeros((3, 2)), LAYER.T]
    with pytest.raises(TypeError, match="cannot be added"):
        fit.weights.append(fit.weights[0])
    assert not fit.runs[0].edited


def test_an_edited_run_is_not_resumed_as_if_it_were_not(frame):
    fit = neuralnet("y ~ a + b", frame, 2, seed=1, stepmax=3)
    fit.runs[0].weights[1] = LAYER
    with pytest.raises(ValueError, match=r"edited.*startweights"):
        fit.resume(1e5)
    again = neuralnet("y ~ a + b", frame, 2, startweights=[run.weights for run in fit.runs])
    assert (again.runs[0].startweights[1] == LAYER).all()


def test_a_resumed_fit_has_its_own_weights(frame):
    fit = neuralnet("y ~ a + b", frame, 2, seed=1)
    fit.resume(1e6).runs[0].weights[1] = LAYER
    assert not fit.runs[0].edited


def test_an_estimators_coefficients_can_be_assigned(frame):
    X = frame[["a", "b"]].to_numpy()
    model = NeuralNetRegressor(0, random_state=0).fit(X, frame.y)
    model.coefs_[0] = [[2.0], [0.0]]
    model.intercepts_ = [np.ones(1)]
    assert (model.predict(X) == 1 + 2 * frame.a).all()
    assert model.fit_.coef().tolist() == [1, 2, 0]


def test_an_edit_without_the_data_leaves_no_stale_error(frame, tmp_path):
    neuralnet("y ~ a + b", frame, 2, seed=1, likelihood=True).save(tmp_path / "model.json")
    fit = load(tmp_path / "model.json")
    assert fit.runs[0].error > 0
    fit.runs[0].weights[1] = LAYER
    fit.save(tmp_path / "model.json")
    for run in (fit.runs[0], load(tmp_path / "model.json").runs[0]):
        assert np.isnan([run.error, run.aic, run.bic]).all()
