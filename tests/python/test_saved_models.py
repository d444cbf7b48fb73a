import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from neuralnet_py import ModelFileError, NotConvergedError, cv_neuralnet, load, neuralnet
from neuralnet_py._design.coding import Response

VERSION_1 = Path(__file__).with_name("model-version-1.json")
NEW_DATA = pd.DataFrame(
    {
        "a": [0.2, 0.5, 0.9],
        "f": ["u", "w", "v"],
        "n": [4, 8, 6],
        "day": pd.to_datetime(["2020-01-05", "2020-02-01", "2020-02-20"]),
    }
)


def test_version_1_still_opens():
    fit = load(VERSION_1)
    assert [run.outcome for run in fit.runs] == ["threshold", "threshold"]
    assert fit.predict(NEW_DATA, type="class").tolist() == ["small", "medium", "large"]
    when_saved = [5.670145423008005e-05, 0.9607943384160192, 0.0028288487904768534]
    np.testing.assert_allclose(fit.predict(NEW_DATA)[1], when_saved, rtol=1e-12)


@pytest.mark.parametrize(
    "formula",
    ["y + c ~ .", "kind ~ scale(a) * f + I(g != 'lo')", "flag ~ I(a^b) + factor(round(3 * c))"],
)
def test_a_round_trip_keeps_every_byte(untrained, frame, fingerprint, tmp_path, formula):
    options = {"exclude": [1, 2], "constant_weights": 0.5, "likelihood": True, "act_fct": "tanh"}
    fit = untrained(formula, frame, hidden=(3, 2), rep=2, threshold=0.1, **options)
    fit.save(tmp_path / "first.json")
    loaded = load(tmp_path / "first.json")
    assert fingerprint(loaded) == fingerprint(fit)
    assert loaded.result_matrix.equals(fit.result_matrix)
    assert repr(loaded) == repr(fit)
    assert loaded.predict(frame, rep=1).tobytes() == fit.predict(frame, rep=1).tobytes()
    if not formula.startswith("y"):
        assert loaded.predict(frame, type="class").equals(fit.predict(frame, type="class"))
    loaded.save(tmp_path / "second.json")
    assert (tmp_path / "second.json").read_bytes() == (tmp_path / "first.json").read_bytes()


def test_awkward_floats_are_exact(untrained, xor, fingerprint, tmp_path):
    weights = [-0.0, 5e-324, 0.1 + 0.2, 1.7976931348623157e308, 1.7976931348623157e308]
    fit = untrained("y ~ .", xor, startweights=weights)
    assert fit.runs[0].outcome == "non-finite"
    fit.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.runs[0].flat_weights.tobytes() == np.array(weights).tobytes()
    assert loaded.runs[0].error == np.inf
    with pytest.raises(NotConvergedError):
        loaded.predict(xor)


def test_a_loaded_model_says_that_it_has_no_data():
    with pytest.raises(ValueError, match="no training data"):
        load(VERSION_1).resume(1e6)


@pytest.mark.parametrize(
    ("formula", "options", "named"),
    [
        ("y ~ a", {"act_fct": (np.sin, np.cos)}, "'act_fct'"),
        ("y ~ a", {"err_fct": (np.subtract, np.subtract)}, "'err_fct'"),
        ("y ~ mine(a)", {"context": {"mine": np.cbrt}}, r"mine\(a\)"),
        ("y ~ I(a" + " + b" * 100 + ")", {}, "deep"),
    ],
)
def test_what_it_cannot_hold_is_refused(untrained, frame, tmp_path, formula, options, named):
    fit = untrained(formula, frame, **options)
    with pytest.raises(ValueError, match=f"cannot hold.*{named}"):
        fit.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("No space left on device")

    path = tmp_path / "model.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        load(VERSION_1).save(path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("model.json", "old")]


def test_saving_again_keeps_a_private_file_private(tmp_path):
    path = tmp_path / "model.json"
    path.touch(0o600)
    before = path.stat().st_mode
    load(VERSION_1).save(path)
    assert path.stat().st_mode == before


def changed(path, value):
    document = owner = json.loads(VERSION_1.read_text())
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value
    return json.dumps(document).encode()


def places(node, path=()):
    """Every position in a document with what is there, but for the bulk of the weights."""
    if path:
        yield path, node
    if isinstance(node, (dict, list)):
        for key in node if isinstance(node, dict) else range(min(len(node), 12)):
            yield from places(node[key], (*path, key))


PATHS, PARTS = zip(*places(json.loads(VERSION_1.read_text())), strict=True)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(st.sampled_from(PATHS), st.sampled_from(PARTS) | SCALARS | st.lists(SCALARS, max_size=2))
def test_any_change_is_refused_or_gives_a_working_model(tmp_path_factory, path, value):
    file = tmp_path_factory.getbasetemp() / "fuzzed.json"
    file.write_bytes(changed(path, value))
    try:
        fit = load(file)
    except ModelFileError:
        return
    assert len(fit.summary()) == len(fit.runs)
    assert len(fit.result_matrix) > len(fit.weight_names)
    assert "Neural network" in repr(fit)
    try:
        assert len(fit.predict(NEW_DATA, rep=0, type="class")) == 3
    except (TypeError, ValueError) as error:
        causes = "'newdata'", "training did not see", "needs a categorical"
        assert any(cause in str(error) for cause in causes)


def test_a_loaded_model_predicts_classes_only_if_the_fit_did(frame, untrained, tmp_path):
    path = tmp_path / "model.json"
    binary = untrained("as.numeric(flag) ~ a", frame)
    binary.save(path)
    assert load(path).predict(frame, type="prob").equals(binary.predict(frame, type="prob"))
    untrained("y ~ a", frame).save(path)
    with pytest.raises(ValueError, match="needs a categorical, logical or 0/1 response"):
        load(path).predict(frame, type="class")


def test_links_are_followed_and_pipes_are_left_alone(tmp_path):
    fit = load(VERSION_1)
    (tmp_path / "link").symlink_to("target")
    fit.save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert load(tmp_path / "target").formula == fit.formula
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ValueError, match="regular file"):
        fit.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def test_a_read_only_file_is_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    path.write_text("old")
    path.chmod(0o400)
    monkeypatch.setattr(os, "access", lambda *_: False)  # as for anybody but root
    with pytest.raises(PermissionError, match="read-only"):
        load(VERSION_1).save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Z\udcfcrich", 'starts "Z"'), ("a\0b", 'starts "a"'), ("\ud83d\ude00", "would not predict")],
    ids=["undecoded Latin-1", "NUL", "surrogates"],
)
def test_text_that_would_not_read_back_keeps_the_old_file(untrained, frame, tmp_path, name, cause):
    fit = replace(untrained("y ~ f", frame), response_coding=Response((name,)))
    path = tmp_path / "model.json"
    path.write_text("old")
    with pytest.raises(ValueError, match=f"cannot hold.*{cause}"):
        fit.save(path)
    assert path.read_text() == "old"


def test_edited_weights_are_saved_unless_they_are_not_finite(untrained, frame, tmp_path):
    fit, path = untrained("y ~ a + f", frame, hidden=2), tmp_path / "model.json"
    fit.weights[0][0][:, 1] = 0
    fit.save(path)
    expected = fit.predict(frame).tobytes()
    fit.weights[0][1][0] = np.inf
    with pytest.raises(ValueError, match="weights' must be finite"):
        fit.save(path)
    assert load(path).predict(frame).tobytes() == expected


@pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
@pytest.mark.parametrize(
    "options",
    [
        {"output_act_fct": "softmax", "decay": 0.1, "scale": True, "sample_weight": "b"},
        {"validation": 0.3, "rep": 2, "control": {"patience": 3}},
        {"stepmax": 5, "control": {"at_stepmax": "stop"}},
    ],
)
def test_what_neuralnet_lacks_is_kept(frame, tmp_path, options):
    kinds = pd.Categorical(frame.kind, ["small", "medium", "large"], ordered=True)
    fit = neuralnet("kind ~ a + f", frame.assign(kind=kinds), seed=1, **options)
    fit.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert not loaded.network.in_neuralnet
    assert repr(loaded) == repr(fit)
    assert loaded.summary().equals(fit.summary())
    assert loaded.predict(frame, rep="best").tobytes() == fit.predict(frame, rep="best").tobytes()
    assert loaded.predict(frame, type="class").equals(fit.predict(frame, type="class"))


def test_labels_that_overlap_keep_their_own_probabilities(untrained, frame, tmp_path):
    fit = untrained("(a > 0.5) + (b > 0.5) ~ c", frame, linear_output=False)
    fit.save(tmp_path / "model.json")
    probabilities = load(tmp_path / "model.json").predict(frame, type="prob")
    assert (probabilities.to_numpy() == fit.predict(frame)).all()


def test_a_cross_validated_fit_saves_whole(frame, tmp_path):
    fit = cv_neuralnet("y ~ a + f", frame, hidden=[0, 2], decay=[0.1, 1], rep=2, seed=1)
    fit.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.cv.table.equals(fit.cv.table)
    assert loaded.plot_cv(ax=Figure().subplots()).lines
    assert repr(loaded) == repr(fit)
    assert loaded.predict(frame).tobytes() == fit.predict(frame, rep="mean").tobytes()
