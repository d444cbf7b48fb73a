"""Reruns the experiments, and rewrites the tables and pictures that the manual has of them.

Usage: refresh-reproductions.py PROBEN1_FOLDER
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.datasets import load_wine

from neuralnet_py import algorithms, compare_algorithms
from neuralnet_py.cli import EXPERIMENTS, main

DOCS = Path(__file__).resolve().parents[1] / "docs"


def rewrite(page: str, name: str, table: pd.DataFrame) -> None:
    """Replace the table that follows the comment <!-- name -->."""
    rows = [table.columns, ["---"] * table.shape[1], *table.astype(str).to_numpy()]
    lines = "".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |\n" for row in rows
    )
    before, after = (DOCS / page).read_text(encoding="utf-8").split(f"<!-- {name} -->\n")
    after = re.sub(r"\A\n(\|.*\n)+", "", after)
    (DOCS / page).write_text(f"{before}<!-- {name} -->\n\n{lines}{after}", encoding="utf-8")


def wine_table() -> pd.DataFrame:
    inputs, labels = load_wine(return_X_y=True, as_frame=True)
    data = ((inputs - inputs.mean()) / inputs.std()).assign(kind=labels.astype(str))
    variants: dict[str, dict[str, object]] = {
        f"`{name}`": {"algorithm": name} for name in algorithms() if name != "backprop"
    }
    variants["`backprop`, `learningrate = 0.1`"] = {"algorithm": "backprop", "learningrate": 0.1}
    for name in ("grprop-eq3", "grprop-eq4"):
        needed = {"algorithm": name, "control": {"correct": "needed"}}
        variants[f'`{name}`, `correct = "needed"`'] = needed
    runs = compare_algorithms(
        "kind ~ .", data, variants, 20, hidden=3, linear_output=False, stepmax=5000, seed=1
    ).runs
    solving = runs.steps.where(runs.converged & (runs.error < 1)).groupby(runs.algorithm)
    columns = {
        "Converged": runs.converged.groupby(runs.algorithm).sum(),
        "Solved": solving.count(),
        "Median steps to solve": solving.median().map("{:g}".format).replace("nan", ""),
    }
    return pd.DataFrame(columns).loc[list(variants)].reset_index(names="`algorithm`")


with tempfile.TemporaryDirectory() as folder:
    if status := main(["reproduce", "all", "--out", folder, "--data", *sys.argv[1:]]):
        sys.exit(status)
    for experiment in EXPERIMENTS:
        claims = pd.read_csv(Path(folder, f"{experiment}-claims.csv"))
        rewrite("reproductions.md", experiment, claims.rename(columns=str.capitalize))
        shutil.copy(Path(folder, f"{experiment}.png"), DOCS / "images")
rewrite("algorithms.md", "wine", wine_table())
