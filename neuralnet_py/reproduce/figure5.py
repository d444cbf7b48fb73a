"""Bailey's Table 1 and Figure 5: rprop+ beside ARCprop on four problems of PROBEN1."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from .. import AlgorithmComparison, compare_algorithms
from .evidence import Estimate, Verdict, all_of, percent
from .proben1 import DataFileError, Dataset, read_proben1
from .report import Claim, Report
from .training import SEED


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
RATE_LIMITS = (1e-6, 50)
STEPMAX = 30_000  # the paper gives none
SIGNIFICANT = 65  # percent of the paper's 100 starts, after its Bonferroni correction


def run(data: Path, seed: int = SEED, starts: int = 1000) -> Report:
    """The paper has 100 starts, which are too few to tell a share of 60% from one of 70%."""
    datasets = {name: _read(data, problem) for name, problem in TABLE_1.items()}
    comparisons = {
        name: _compare(datasets[name], TABLE_1[name], seed, starts)
        for name in tqdm(TABLE_1, desc="figure5", unit="problem")
    }
    table, runs = (
        pd.concat({name: getattr(found, part) for name, found in comparisons.items()})
        .reset_index(0, names=["problem", None])
        .reset_index(drop=True)
        for part in ("table", "runs")
    )
    tables = {"figure5": table, "figure5-runs": runs}
    return Report("figure5", claims(table, runs), {"figure5": _draw(comparisons)}, tables)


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


def _compare(data: Dataset, problem: Problem, seed: int, starts: int) -> AlgorithmComparison:
    inputs = [f"x{at}" for at in range(problem.sizes[0])]
    outputs = [f"y{at}" for at in range(problem.sizes[-1])]
    training, test = (
        pd.DataFrame(np.hstack(parts), columns=inputs + outputs)
        for parts in [
            (data.train_inputs, data.train_targets),
            (data.test_inputs, data.test_targets),
        ]
    )
    return compare_algorithms(
        f"{' + '.join(outputs)} ~ .",
        training,
        ("rprop+", "arcprop"),
        starts,
        test=test,
        seed=seed,
        hidden=problem.sizes[1:-1],
        linear_output=False,
        threshold=problem.threshold,
        stepmax=STEPMAX,
        learningrate_limit=RATE_LIMITS,
    )


def claims(table: pd.DataFrame, runs: pd.DataFrame) -> list[Claim]:
    starts = runs.start.max()

    def shares(measure: str, column: str = "baseline_higher") -> dict[str, Estimate]:
        rows = table[table.measure == measure].set_index("problem")
        return {name: percent(share / 100, starts) for name, share in rows[column].items()}

    def claim(text: str, found: dict[str, Estimate], verdicts: Iterable[Verdict]) -> Claim:
        listed = ", ".join(f"{name} {share}" for name, share in found.items())
        return Claim(text, f"rprop+ scored higher from: {listed}.", all_of(verdicts))

    steps, ascents, error, correct = map(shares, ("steps", "ascents", "error", "generalisation"))
    either_error = [*error.values(), *shares("error", "higher").values()]
    endings = runs.groupby("algorithm", sort=False).outcome.value_counts()
    return [
        claim(
            "Rprop tends to take more steps than ARCprop, on all four problems.",
            steps,
            (share.exceeds(50) for share in steps.values()),
        ),
        claim(
            f"That is significant (over {SIGNIFICANT}% of starts) on cancer and diabetes only.",
            steps,
            (
                (share.exceeds if name in ("cancer", "diabetes") else share.is_at_most)(SIGNIFICANT)
                for name, share in steps.items()
            ),
        ),
        claim(
            "More of Rprop's steps raise the error, significantly so on all four problems.",
            ascents,
            (share.exceeds(SIGNIFICANT) for share in ascents.values()),
        ),
        claim(
            "The final error does not differ significantly on any problem.",
            error,
            (share.is_at_most(SIGNIFICANT) for share in either_error),
        ),
        claim(
            f"Rprop generalises significantly better (over {SIGNIFICANT}% of starts) on diabetes.",
            correct,
            [correct["diabetes"].exceeds(SIGNIFICANT)],
        ),
        Claim(
            "ARCprop always terminates.",
            "How the runs ended: "
            + ", ".join(f"{' by '.join(ending)} {count}" for ending, count in endings.items())
            + ".",
            set(endings["arcprop"].index) <= {"threshold", "bracketed"},
        ),
    ]


def _draw(comparisons: dict[str, AlgorithmComparison]) -> Figure:
    figure = Figure(figsize=(14, 4.2), layout="constrained")
    panels = figure.subplots(1, len(comparisons), sharey=True)
    for axes, (problem, found) in zip(panels, comparisons.items(), strict=True):
        found.plot(ax=axes)
        axes.legend(
            title=f"{problem}: scored higher", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2
        )
        for level in (100 - SIGNIFICANT, SIGNIFICANT):
            axes.axhline(level, color="tab:red", linestyle="--", linewidth=1)
        axes.set(xlabel="", xticklabels=found.table.measure)
        axes.label_outer()
    note = "The paper calls a share beyond a dashed line significant. Gaps are ties."
    figure.supxlabel(note, size="medium")
    return figure
