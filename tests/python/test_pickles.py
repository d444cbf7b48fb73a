"""Pickles keep opening. Version 0.1.0 wrote those in pickles-0.1.0/, and what they gave."""

import copy
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from neuralnet_py import Fit, cv_neuralnet, load, neuralnet

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")

OLD = Path(__file__).with_name("pickles-0.1.0")
EXPECTED = json.loads((OLD / "expected.json").read_text())
DATA = pd.DataFrame(EXPECTED["data"])
X = DATA[["a", "b"]].to_numpy()


def old(name):
    return pickle.loads((OLD / f"{name}.pickle").read_bytes())


def repickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", ["unconverged", "arcprop", "factors", "python-calls", "traced"])
def test_an_old_fit_predicts(name):
    for fit in (old(name), repickled(old(name))):
        assert type(fit) is Fit
        assert fit.predict(DATA[:5] if fit.formula else X[:5], rep=0).tolist() == EXPECTED[name]
        assert (fit.runs[0].net_result == fit.predict(rep=0)).all()
        assert "repetition(s) converged" in repr(fit)


@pytest.mark.parametrize("name", ["unconverged", "arcprop", "traced"])
def test_an_old_fit_resumes(name):
    for fit in (old(name), repickled(old(name))):
        weights = [run.flat_weights.tolist() for run in fit.resume(1e5).runs]
        assert weights == EXPECTED[f"{name} resumed"]


def test_an_old_fit_keeps_its_trace_and_its_classes():
    traced = old("traced")
    assert list(traced.runs[0].trace)[6:] == ["clamped_pivots", *traced.weight_names]
    assert traced.resume(20).runs[0].trace[:11].equals(traced.runs[0].trace[:11])
    assert list(old("factors").predict(type="class").categories) == ["small", "medium", "large"]


def test_old_estimators_predict_save_and_refit(tmp_path):
    classifier, regressor = old("classifier"), old("regressor")
    np.testing.assert_allclose(classifier.predict_proba(X[:5]), EXPECTED["classifier"], rtol=1e-12)
    assert classifier.predict(X[:5]).tolist() == EXPECTED["classes"]
    assert regressor.predict(X[:5]).tolist() == EXPECTED["regressor"]
    regressor.fit_.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").predict(X[:5])[:, 0].tolist() == EXPECTED["regressor"]
    assert regressor.set_params(warm_start=True).fit(X, DATA.y).score(X, DATA.y) > 0.9
    assert classifier.fit(X, DATA.kind).score(X, DATA.kind) > 0.9


def test_a_pickle_names_only_our_public_classes(frame):
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    fit = cv_neuralnet("kind ~ log(a) + f", frame, 2, decay=[0.1, 1], rep=2, trace=True, seed=1)
    again, run, _ = Noting(io.BytesIO(pickle.dumps([fit, fit.runs[1], fit.weights]))).load()
    ours = {name for name in named if name.startswith("neuralnet_py")}
    assert ours == {"neuralnet_py.Fit", "neuralnet_py.Run"}
    assert repr(again) == repr(fit)
    assert (again.predict(frame) == fit.predict(frame)).all()
    assert run.trace.equals(fit.runs[1].trace)


def test_a_later_state_is_refused(xor):
    state = neuralnet("y ~ .", xor, seed=1).__getstate__()
    with pytest.raises(ValueError, match="later release"):
        Fit.__new__(Fit).__setstate__(state | {"version": state["version"] + 1})


def test_a_deep_copy_has_its_own_weights(xor):
    fit = neuralnet("y ~ .", xor, seed=1)
    copy.deepcopy(fit).runs[0].weights[0][:] = 0
    assert fit.runs[0].weights[0].all()
