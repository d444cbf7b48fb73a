"""Bailey's Table 1 and Figure 5: rprop+ beside ARCprop on four problems of PROBEN1."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from .._native.core import Floats
from .proben1 import DataFileError, Dataset, read_proben1
from .report import Claim, Report
from .training import SEED, is_accepted, train_runs


@dataclass(frozen=True)
class Problem:
    file: str
    sizes: tuple[int, ...]
    rows: tuple[int, int]  # to train on, and to test on
    threshold: float


TABLE_1 = {
    "cancer": Problem("cancer1.dt", (9, 4, 2, 2), (350, 349), 0.14),
    "diabetes": Problem("diabetes1.dt", (8, 2, 2, 2), (384, 384), 0.15),
    "genes": Problem("gene2.dt", (120, 4, 2, 3), (1588, 1587), 0.30),
    "thyroid": Problem("thyroid1.dt", (21, 4, 3), (3600, 3600), 0.45),
}
ALGORITHMS = ("rprop+", "arcprop")
MEASURES = ("steps", "ascents", "error", "generalisation")
STARTS, RATE_LIMITS = 100, (1e-6, 50)
STEPMAX = 30_000  # the paper gives none; each run's trace has room for this many steps
SIGNIFICANT = 65  # percent of 100 starts, after the paper's Bonferroni correction


def run(folder: Path, starts: int = STARTS) -> Report:
    data = {name: _read(folder, problem) for name, problem in TABLE_1.items()}
    cases = tqdm(list(product(TABLE_1, ALGORITHMS)), desc="figure5", unit="batch")
    scores = pd.concat(
        score(data[name], TABLE_1[name], algorithm, starts).assign(problem=name)
        for name, algorithm in cases
    ).set_index(["algorithm", "problem", "start"])
    lead = scores.loc["rprop+", list(MEASURES)] - scores.loc["arcprop", list(MEASURES)]
    rprop_higher, arcprop_higher = (
        (100 * higher).groupby("problem").mean() for higher in (lead > 0, lead < 0)
    )
    shares = pd.DataFrame(
        {"rprop_higher": rprop_higher.stack(), "arcprop_higher": arcprop_higher.stack()}
    ).rename_axis(["problem", "measure"])
    tables = {"figure5": shares.reset_index(), "figure5-runs": scores.reset_index()}
    claims = _claims(rprop_higher, arcprop_higher, scores)
    return Report("figure5", claims, {"figure5": _draw(shares)}, tables)


def _read(folder: Path, problem: Problem) -> Dataset:
    path = folder / problem.file
    data = read_proben1(path)
    rows = len(data.train_inputs), len(data.test_inputs)
    found = data.train_inputs.shape[1], data.train_targets.shape[1], *rows
    expected = problem.sizes[0], problem.sizes[-1], *problem.rows
    if found != expected:
        raise DataFileError(
            f"{path}, lines 1 to 7: the inputs, outputs, training rows and other rows number "
            f"{found}, but the paper's number {expected}"
        )
    return data


def score(data: Dataset, problem: Problem, algorithm: str, starts: int) -> pd.DataFrame:
    """The four measures, for each start."""
    runs = train_runs(
        data.train_inputs,
        data.train_targets,
        hidden=problem.sizes[1:-1],
        algorithm=algorithm,
        linear_output=False,
        threshold=problem.threshold,
        stepmax=STEPMAX,
        learningrate_limit=RATE_LIMITS,
        rep=starts,
        seed=SEED,
        trace=True,
        control={"trace_rows": STEPMAX},
    )
    return pd.DataFrame(
        {
            "algorithm": algorithm,
            "start": start,
            "outcome": run.outcome,
            "steps": run.steps,
            "ascents": share_of_ascents(run.trace),
            "error": run.error,
            "generalisation": luce_score(
                run.network.predict(run.flat_weights, data.test_inputs, False)[-1],
                data.test_targets,
            ),
        }
        for start, run in enumerate(runs, start=1)
    )


def share_of_ascents(trace: pd.DataFrame) -> float:
    """The share of updates that land higher than the point that they stepped from."""
    stepped_from = trace.error.where(is_accepted(trace)).ffill().shift()
    return float((trace.error > stepped_from).sum() / max(len(trace) - 1, 1))


def luce_score(outputs: Floats, targets: Floats) -> float:
    """Percent correct by Luce's choice rule: the right output's share of all the outputs."""
    outputs = np.maximum(outputs, np.finfo(float).tiny)  # all of a row's may underflow
    return float(100 * np.mean(np.sum(outputs * targets, axis=1) / outputs.sum(axis=1)))


def _claims(
    rprop_higher: pd.DataFrame, arcprop_higher: pd.DataFrame, scores: pd.DataFrame
) -> list[Claim]:
    standard_error = 50 / np.sqrt(len(scores.index.unique("start")))

    def measured(measure: str) -> str:
        shares = (f"{name} {share:.0f}%" for name, share in rprop_higher[measure].items())
        return (
            f"Starts from which rprop+ scored higher: {', '.join(shares)}. "
            f"Other starts would move each by up to about {standard_error:.0f} points."
        )

    def significant(higher: pd.DataFrame, measure: str) -> set[str]:
        return set(higher.index[higher[measure] > SIGNIFICANT])

    outcomes = scores.groupby("algorithm").outcome.value_counts()
    return [
        Claim(
            "Rprop tends to take more steps than ARCprop, on all four problems.",
            measured("steps"),
            bool((rprop_higher.steps > arcprop_higher.steps).all()),
        ),
        Claim(
            f"That is significant (over {SIGNIFICANT}%) on cancer and diabetes only.",
            f"Significant on: {', '.join(sorted(significant(rprop_higher, 'steps'))) or 'none'}.",
            significant(rprop_higher, "steps") == {"cancer", "diabetes"},
        ),
        Claim(
            "More of Rprop's steps raise the error, significantly so on all four problems.",
            measured("ascents"),
            significant(rprop_higher, "ascents") == set(TABLE_1),
        ),
        Claim(
            "The final error does not differ significantly on any problem.",
            measured("error"),
            not significant(rprop_higher, "error") | significant(arcprop_higher, "error"),
        ),
        Claim(
            "Rprop generalises significantly better on diabetes.",
            measured("generalisation"),
            "diabetes" in significant(rprop_higher, "generalisation"),
        ),
        Claim(
            "ARCprop always terminates.",
            "How the runs ended: "
            + ", ".join(f"{' by '.join(ending)} {count}" for ending, count in outcomes.items())
            + ".",
            "stepmax" not in outcomes["arcprop"],
        ),
    ]


def _draw(shares: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(13, 4.4), layout="constrained")
    panels = figure.subplots(1, len(TABLE_1), sharey=True)
    for axes, problem in zip(panels, TABLE_1, strict=True):
        rows = shares.loc[problem]
        labels = [name + "*" * bool(row.max() > SIGNIFICANT) for name, row in rows.iterrows()]
        lower = axes.bar(labels, rows.rprop_higher, color="0.65", edgecolor="black")
        upper = axes.bar(labels, -rows.arcprop_higher, bottom=100, color="white", edgecolor="black")
        for label, share in zip(labels, rows.rprop_higher, strict=True):
            axes.annotate(f"{share:.0f}", (label, 4), ha="center")
        for level in (100 - SIGNIFICANT, SIGNIFICANT):
            axes.axhline(level, color="tab:red", linestyle=":", linewidth=1)
        axes.set(title=problem, ylim=(0, 100))
        axes.tick_params("x", labelsize=8)
    panels[0].set_ylabel("percent of the shared starts")
    figure.legend(
        [lower, upper],
        ["rprop+ scored higher", "ARCprop scored higher"],
        title="* significant: beyond a dotted line. Gaps are ties.",
        loc="outside lower center",
        ncols=2,
    )
    return figure
