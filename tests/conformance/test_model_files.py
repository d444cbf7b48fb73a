"""Stored, damaged and awkward model files, which Python and R must read alike."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from neuralnet_py import ModelFileError, load, neuralnet
from neuralnet_py._design.labels import label

FOLDER = Path(__file__).with_name("models")
# What the release that wrote each file predicted from it, on data.csv.
STORED = json.loads((FOLDER / "expected.json").read_bytes())
# Each replaces `from` in a file, or else all of it, and gives part of the error, or null for none.
EDITS = {edit["name"]: edit for edit in json.loads((FOLDER / "edits.json").read_bytes())}
PIECES = [*"aZ \"'`\\/\t\n%$,:[{é大😀\u2028\x7f", "NA", "TRUE", "1", "1.0", "\\u0000", "null"]
SEEDS = range(12)


def run_r(script, folder, **environment):
    command = ["Rscript", FOLDER / script, folder]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


def edited(edit):
    new = bytes.fromhex(edit["to_hex"]) if "to_hex" in edit else edit["to"].encode()
    if edit["from"] is None:
        return new
    content = (FOLDER / edit.get("file", "small.json")).read_bytes()
    assert edit["from"].encode() in content
    return content.replace(edit["from"].encode(), new, 1)


def save_awkward_model(seed, path):
    """Save a model whose names, levels and classes are random, with the data that it reads."""
    draw = random.Random(seed)
    texts = [f"{draw.choice(PIECES)}{i}{''.join(draw.choices(PIECES, k=2))}" for i in range(8)]
    values = [np.linspace(-1, 1, 12), np.resize(texts[3:6], 12), np.resize(texts[6:], 12)]
    data = pd.DataFrame(dict(zip(texts[:3], values, strict=True)))
    response = "`" + texts[2].replace("\\", "\\\\").replace("`", "\\`") + "`"
    neuralnet(f"{response} ~ .", data, threshold=1e9, seed=seed, act_fct="relu").save(path)
    path.with_suffix(".data").write_text(json.dumps(data.to_dict("list")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds each model as NAME.json, and beside it R's reading (.found) and R's copy (.copy)."""
    folder = tmp_path_factory.mktemp("models")
    for name in STORED:
        shutil.copy(FOLDER / name, folder)
    for number, edit in enumerate(EDITS.values()):
        (folder / f"edit-{number}.json").write_bytes(edited(edit))
    for seed in SEEDS:
        save_awkward_model(seed, folder / f"python-{seed}.json")
    run_r("write.R", folder, LC_ALL="C")
    run_r("read.R", folder, LC_ALL="C", TZ="Asia/Tokyo")
    return folder


def found_in_r(path):
    return json.loads(path.with_suffix(".found").read_bytes())


def assert_r_copies_it_whole(path):
    copies = path.with_suffix(".first"), path.with_suffix(".second")
    load(path).save(copies[0])
    load(path.with_suffix(".copy")).save(copies[1])
    assert copies[0].read_text("utf-8") == copies[1].read_text("utf-8")


def assert_both_predict(path, data, expected):
    fit, in_r = load(path), found_in_r(path)
    if "outputs" in expected:
        np.testing.assert_allclose(fit.predict(data), expected["outputs"], rtol=1e-12)
        np.testing.assert_allclose(in_r["outputs"], expected["outputs"], rtol=1e-12)
        assert fit.network.in_neuralnet or fit.predict(data).tolist() == in_r["outputs"]
    if "classes" in expected:
        classes = [*map(label, fit.predict(data, type="class").tolist())]
        assert classes == in_r["classes"] == expected["classes"]
    assert_r_copies_it_whole(path)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_file_predicts_as_it_did(folder, name):
    data = pd.read_csv(FOLDER / "data.csv", parse_dates=["day", "time"])
    if "naive" not in name:
        data["time"] = data["time"].dt.tz_localize("UTC")
    outcomes = [run.outcome for run in load(folder / name).runs]
    assert outcomes == found_in_r(folder / name)["outcomes"] == STORED[name]["outcomes"]
    assert_both_predict(folder / name, data, STORED[name])


@pytest.mark.parametrize(("number", "name"), list(enumerate(EDITS)), ids=list(EDITS))
def test_both_languages_judge_an_edit_alike(folder, number, name):
    path, expected = folder / f"edit-{number}.json", EDITS[name]["error"]
    if expected is None:
        assert "error" not in found_in_r(path)
        assert_r_copies_it_whole(path)
    else:
        with pytest.raises(ModelFileError) as raised:
            load(path)
        assert expected in str(raised.value)
        assert expected in found_in_r(path)["error"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("writer", ["python", "r"])
def test_whatever_saves_predicts_the_same_in_both(folder, writer, seed):
    path = folder / f"{writer}-{seed}.json"
    data = pd.DataFrame(json.loads(path.with_suffix(".data").read_bytes()))
    if writer == "r":
        expected = json.loads(path.with_suffix(".expected").read_bytes())
    else:
        fit = load(path)
        expected = {"outputs": fit.predict(data), "classes": list(fit.predict(data, type="class"))}
    assert set(expected["classes"]) <= set(data.iloc[:, 2])
    assert_both_predict(path, data, expected)
