"""The papers' experiments, through the command that runs them."""

import html
import os
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from neuralnet_py import bridge
from neuralnet_py.cli import main
from neuralnet_py.reproduce import figure2, figure3, shocking, xop

ROOT = Path(__file__).parents[2]
PROBEN1 = Path(os.environ.get("PROBEN1", ROOT.parent / "shared" / "proben1"))
needs_proben1 = pytest.mark.skipif(
    not PROBEN1.is_dir(), reason="PROBEN1 may not be redistributed: set $PROBEN1 to its folder"
)
POINT_D = [0.69675015664162332, 1.6967501566596048]


def reproduce(experiment, folder, *arguments):
    """Run an experiment, check that the manual has its claims, and give a reader of its tables."""
    assert main(["reproduce", experiment, "--out", str(folder), *arguments]) == 0
    assert imread(folder / f"{experiment}.png").std() > 0
    manual = html.unescape((ROOT / "docs" / "reproductions.md").read_text(encoding="utf-8"))
    for row in pd.read_csv(folder / f"{experiment}-claims.csv").itertuples():
        # The manual has the defaults' figures, and only figure2 is quick enough to run so here.
        shown = row[1:] if experiment == "figure2" else [row.claim]
        assert f"| {' | '.join(shown)} |" in manual
    return lambda stem: pd.read_csv(folder / f"{stem}.csv", float_precision="round_trip")


def test_figure3(tmp_path, capsys):
    table = reproduce("figure3", tmp_path / "new" / "folder", "--starts", "200")
    ends = table("figure3-paths").groupby(["variant", "start"]).last()
    assert ends.step["sag", "A"] == ends.step["arcprop", "B"] == 9
    assert ends.loc[("sag", "B"), ["step", "w0", "w1"]].tolist() == [10_000, *POINT_D]
    assert len(table("figure3-stalls")) == 3 * 200
    claims = table("figure3-claims")
    assert set(claims.verdict[claims.measured.str.contains("diverges")]) == {"NOT reproduced"}
    assert claims.verdict.iloc[[0, 1, 3, 5, 6]].tolist() == ["reproduced"] * 5

    printed = capsys.readouterr()
    assert "Every byte is the same." in printed.out
    assert "100%" in printed.err


def test_the_map_has_no_grid_to_alias_with_the_first_step(tmp_path):
    # A grid of spacing 0.05 has slr stall from 35% of its points.
    shares = []
    for seed in ("1", "2"):
        table = reproduce("figure3", tmp_path, "--seed", seed, "--starts", "1000")("figure3-stalls")
        assert table.w0.nunique() == table.w1.nunique() == 1000
        shares.append(table[table.algorithm == "slr"].stalls.mean())
    assert shares[0] != shares[1]
    assert shares == pytest.approx([0.22, 0.22], abs=0.04)


def test_point_d_is_the_real_neuralnets():
    start = figure3.STARTS["B"]
    options = {"hidden": 0, "algorithm": "sag", "startweights": start, "stepmax": 10_000}
    assert bridge.compare("y ~ x", figure3.LINE, **options).identical


def test_figure3_runs_without_r(tmp_path, monkeypatch):
    def missing(*_, **__):
        raise ImportError("Install R.")

    monkeypatch.setattr(bridge, "compare", missing)
    claim = reproduce("figure3", tmp_path, "--starts", "20")("figure3-claims").iloc[-1]
    assert (claim.measured, claim.verdict) == ("Not compared. Install R.", "inconclusive")


def test_the_r_example_reaches_point_d(tmp_path):
    printed = subprocess.check_output(
        ["Rscript", ROOT / "examples" / "figure3.R"], cwd=tmp_path, text=True
    )
    assert "sag     from (0.8, 0.2):     9 steps" in printed
    assert "10000 steps, ending at ({:.17g}, {:.17g})".format(*POINT_D) in printed
    assert (tmp_path / "Rplots.pdf").exists()


def test_the_new_rprop_of_the_examples_learns():
    example = runpy.run_path(ROOT / "examples" / "new_rprop.py")
    assert example["accuracy"] > 0.95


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
    table = reproduce("figure5", tmp_path, "--data", str(PROBEN1), "--starts", "20")
    runs = table("figure5-runs")
    assert runs.groupby(["problem", "algorithm"]).size().tolist() == [20] * 8
    assert set(runs.outcome) == {"threshold"}
    assert runs[runs.problem == "cancer"].generalisation.median() > 90
    shares = table("figure5")
    assert len(shares) == 16
    assert (shares[shares.measure == "ascents"].baseline_higher > 65).all()


def test_shocking_on_fewer_nets(tmp_path, monkeypatch):
    monkeypatch.setattr(shocking, "XOR_NETS", 100)
    monkeypatch.setattr(shocking, "XOP_NETS", 2)
    table = reproduce("shocking", tmp_path)
    epochs = table("shocking").groupby(["problem", "max_rate"]).mean_epochs.mean().unstack()
    assert epochs.shape == (3, 4)
    assert (epochs[20] < epochs[1]).all()
    assert "NOT reproduced" in set(table("shocking-claims").verdict)


def test_shocks_rescue_greedy_xor_nets():
    plain = shocking.train_xor(2, 1, 1000, "jacobs", {"max_rate": 20})
    shocked = shocking.train_xor(2, 1, 1000, "shocking", {"max_rate": 20, "mri": 100, "mrs": 0.01})
    assert np.isnan(shocked).sum() < np.isnan(plain).sum() / 2


def test_xop_has_36_different_images():
    images = xop.images()
    assert np.unique(images, axis=0).shape == (36, 5, 6)
    assert images.sum(axis=(1, 2)).tolist() == [5] * 12 + [8] * 12 + [5] * 12
