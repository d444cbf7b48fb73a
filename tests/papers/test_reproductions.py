"""The papers' experiments, through the command that runs them."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from neuralnet_py import bridge
from neuralnet_py.cli import main
from neuralnet_py.reproduce import figure2, figure3, figure5, shocking, xop

ROOT = Path(__file__).parents[2]
PROBEN1 = Path(os.environ.get("PROBEN1", ROOT.parent / "shared" / "proben1"))
needs_proben1 = pytest.mark.skipif(
    not PROBEN1.is_dir(), reason="PROBEN1 may not be redistributed: set $PROBEN1 to its folder"
)
POINT_D = [0.69675015664162332, 1.6967501566596048]


def reproduce(experiment, folder, *arguments):
    """Run an experiment, and give a reader of its tables."""
    assert main(["reproduce", experiment, "--out", str(folder), *arguments]) == 0
    assert imread(folder / f"{experiment}.png").std() > 0
    return lambda stem: pd.read_csv(folder / f"{stem}.csv", float_precision="round_trip")


def test_figure3(tmp_path, capsys):
    table = reproduce("figure3", tmp_path / "new" / "folder")
    ends = table("figure3-paths").groupby(["variant", "start"]).last()
    assert ends.step["sag", "A"] == ends.step["arcprop", "B"] == 9
    assert ends.loc[("sag", "B"), ["step", "w0", "w1"]].tolist() == [10_000, *POINT_D]
    assert len(table("figure3-stalls")) == 3 * 41 * 41
    assert set(table("figure3-claims").verdict) == {"reproduced"}

    printed = capsys.readouterr()
    assert "upper right 92%" in printed.out
    assert "Every byte is the same." in printed.out
    assert "100%" in printed.err


def test_point_d_is_the_real_neuralnets():
    start = figure3.STARTS["B"]
    options = {"hidden": 0, "algorithm": "sag", "startweights": start, "stepmax": 10_000}
    assert bridge.compare("y ~ x", figure3.LINE, **options).identical


def test_figure3_runs_without_r(tmp_path, monkeypatch):
    def missing(*_, **__):
        raise ImportError("Install R.")

    monkeypatch.setattr(bridge, "compare", missing)
    monkeypatch.setattr(figure3, "OFFSETS", np.array([-0.5, 0.5]))
    claim = reproduce("figure3", tmp_path)("figure3-claims").iloc[-1]
    assert (claim.measured, claim.verdict) == ("Not compared. Install R.", "not judged")


def test_the_r_example_reaches_point_d(tmp_path):
    printed = subprocess.check_output(
        ["Rscript", ROOT / "examples" / "figure3.R"], cwd=tmp_path, text=True
    )
    assert "sag     from (0.8, 0.2):     9 steps" in printed
    assert "10000 steps, ending at ({:.17g}, {:.17g})".format(*POINT_D) in printed
    assert (tmp_path / "Rplots.pdf").exists()


def test_figure2(tmp_path):
    table = reproduce("figure2", tmp_path)
    paths = {
        name: path[["x", "y"]].to_numpy()
        for name, path in table("figure2-paths").groupby("algorithm")
    }
    assert figure2.period(paths["rprop+"]) == figure2.period(paths["rprop-"]) == 16
    assert (len(paths["arcprop"]), figure2.period(paths["arcprop"])) == (40, None)
    assert set(table("figure2-claims").verdict) == {"reproduced"}


@needs_proben1
def test_figure5(tmp_path):
    table = reproduce("figure5", tmp_path, "--data", str(PROBEN1))
    runs = table("figure5-runs")
    assert runs.groupby(["problem", "algorithm"]).size().tolist() == [100] * 8
    assert set(runs.outcome) == {"threshold"}
    assert runs[runs.problem == "cancer"].generalisation.median() > 90
    shares = table("figure5")
    assert len(shares) == 16
    assert (shares[shares.measure == "ascents"].rprop_higher > 65).all()


def test_an_ascent_is_measured_from_the_point_stepped_from():
    errors = [5, 7, 6, 4, 4.5]
    assert figure5.share_of_ascents(pd.DataFrame({"error": errors, "rejections": 0})) == 2 / 4
    rejecting = pd.DataFrame({"error": errors, "rejections": [0, 1, 2, 2, 2]})
    assert figure5.share_of_ascents(rejecting) == 3 / 4


def test_luces_rule():
    outputs, targets = np.array([[0.3, 0.1], [0.0, 0.0]]), np.array([[1, 0], [0, 1]])
    assert figure5.luce_score(outputs, targets) == pytest.approx((75 + 50) / 2)


def test_shocking_on_fewer_nets(tmp_path, monkeypatch):
    monkeypatch.setattr(shocking, "XOR_NETS", 100)
    monkeypatch.setattr(shocking, "XOP_NETS", 2)
    table = reproduce("shocking", tmp_path)
    epochs = table("shocking").groupby(["problem", "max_rate"]).mean_epochs.mean().unstack()
    assert epochs.shape == (3, 4)
    assert (epochs[20] < epochs[1]).all()
    assert "NOT reproduced" in set(table("shocking-claims").verdict)


def test_shocks_rescue_greedy_xor_nets():
    plain = shocking.train_xor(2, "jacobs", {"max_rate": 20})
    shocked = shocking.train_xor(2, "shocking", {"max_rate": 20, "mri": 100, "mrs": 0.01})
    assert 1000 - len(shocked) < (1000 - len(plain)) / 2


def test_xop_has_36_different_images():
    images = xop.images()
    assert np.unique(images, axis=0).shape == (36, 5, 6)
    assert images.sum(axis=(1, 2)).tolist() == [5] * 12 + [8] * 12 + [5] * 12
