"""Janét et al.'s section 4: greedy adaptive rates with and without shocks, on XOR and XOP."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from .._native.core import Floats
from .._training.minimize import minimize
from . import xop
from .report import Claim, Report
from .training import SEED, train_runs

MAX_RATES, MRIS, MRSS = (1, 5, 10, 20), (50, 100, 200), (0.01, 0.5)
GREEDIEST = max(MAX_RATES)
TOLERANCE = 0.1  # a net has converged once every output is this near its target
XOR_NETS, XOR_FIRST_RATE, XOR_EPOCHS = 1000, 0.9, 10_000
XOP_NETS, XOP_FIRST_RATE, XOP_EPOCHS = 50, 0.4, 3000
XOR_INPUTS, XOR_TARGETS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
HALF_SSE, SSE, XOP = "XOR, ½SSE", "XOR, SSE", "XOP, ½SSE"

# Gives the epochs, which are updates, of each net that converged.
Trainer = Callable[[str, dict[str, float]], list[int]]


def run() -> Report:
    problems: dict[str, tuple[Trainer, int]] = {
        HALF_SSE: (partial(train_xor, 1), XOR_NETS),
        SSE: (partial(train_xor, 2), XOR_NETS),
        XOP: (train_xop, XOP_NETS),
    }
    shocks = [{}, *({"mri": mri, "mrs": mrs} for mri, mrs in product(MRIS, MRSS))]
    rows = []
    cases = list(product(problems, MAX_RATES, shocks))
    for problem, max_rate, shock in tqdm(cases, desc="shocking", unit="setting"):
        trainer, nets = problems[problem]
        algorithm, control = "shocking" if shock else "jacobs", {"max_rate": max_rate, **shock}
        epochs = pd.Series(trainer(algorithm, control), dtype=float)
        rows.append(
            {
                "problem": problem,
                "algorithm": algorithm,
                "nets": nets,
                "failures": nets - len(epochs),
                "mean_epochs": epochs.mean(),
                "sd_epochs": epochs.std(),
                **control,
            }
        )
    table = pd.DataFrame(rows)
    return Report("shocking", _claims(table), {"shocking": _draw(table)}, {"shocking": table})


def train_xor(scale: int, algorithm: str, control: dict[str, float]) -> list[int]:
    """Descend `scale` times ½SSE, which is to descend ½SSE at `scale` times the rates."""
    generator = np.random.default_rng(SEED)
    starts = generator.uniform(-0.1, 0.1, (XOR_NETS, 9))
    starts[:, -2:] = generator.choice([-1, 1], (XOR_NETS, 2))
    scaled = control | {"max_rate": control["max_rate"] * scale, "tolerance": TOLERANCE}
    if "mrs" in control:
        scaled["mrs"] /= scale
    runs = train_runs(
        XOR_INPUTS,
        XOR_TARGETS,
        hidden=2,
        linear_output=False,
        algorithm=algorithm,
        learningrate=XOR_FIRST_RATE * scale,
        control=scaled,
        threshold=0,
        stepmax=XOR_EPOCHS,
        rep=XOR_NETS,
        startweights=starts.ravel(),
    )
    return [run.steps - 1 for run in runs if run.outcome == "tolerance"]


def train_xop(algorithm: str, control: dict[str, float]) -> list[int]:
    network, generator = xop.Network(), np.random.default_rng(SEED)

    def is_solved() -> bool:
        return bool(np.abs(network.misses).max() <= TOLERANCE)

    def stop_if_solved(_: Floats) -> None:
        if is_solved():
            raise StopIteration

    epochs = []
    for _ in range(XOP_NETS):
        result = minimize(
            network,
            xop.draw_start(generator),
            algorithm,
            learningrate=XOP_FIRST_RATE,
            control=control,
            threshold=0,
            stepmax=XOP_EPOCHS,
            callback=stop_if_solved,
        )
        if is_solved():
            epochs.append(result.nit)
    return epochs


def _claims(table: pd.DataFrame) -> list[Claim]:
    problems = dict(list(table.groupby("problem")))
    return [
        *_xor_claims(HALF_SSE, problems[HALF_SSE]),
        *_xor_claims(SSE, problems[SSE]),
        *_xop_claims(problems[XOP]),
    ]


def _split(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The settings without shocks, and those with, both indexed by the maximum rate."""
    rows = rows.set_index("max_rate")
    return rows[rows.algorithm == "jacobs"], rows[rows.algorithm == "shocking"]


def _listing(values: pd.Series, what: str = "rate") -> str:
    return ", ".join(f"{value:.0f} at {what} {key:g}" for key, value in values.items())


def _speed_claim(problem: str, plain: pd.DataFrame, best: int) -> Claim:
    return Claim(
        f"{problem}: greedier rates train faster (at best in {best} epochs).",
        f"Mean epochs without shocks: {_listing(plain.mean_epochs)}.",
        plain.mean_epochs.is_monotonic_decreasing,
    )


def _xor_claims(problem: str, rows: pd.DataFrame) -> list[Claim]:
    plain, shocked = _split(rows)
    greediest = shocked.loc[GREEDIEST]
    by_mri = greediest.groupby("mri").mean_epochs.mean()
    by_mrs = shocked.groupby(["max_rate", "mri"]).mean_epochs
    mrs_effect = (by_mrs.max() / by_mrs.min()).max() - 1
    cut = 1 - shocked.failures.max() / plain.failures.max()
    return [
        _speed_claim(problem, plain, 240),
        Claim(
            f"{problem}: failures rise with the maximum rate (from 2 to 33 in 1000).",
            f"Failures without shocks: {_listing(plain.failures)}.",
            bool(plain.failures.idxmax() == GREEDIEST),
        ),
        Claim(
            f"{problem}: shocking cuts the failures of the worst setting by a third (33 to 21).",
            f"From {plain.failures.max()} to {shocked.failures.max()}, or by {cut:.0%}. At rate "
            f"{GREEDIEST}, from {plain.failures[GREEDIEST]} to between "
            f"{greediest.failures.min()} and {greediest.failures.max()}.",
            bool(cut >= 1 / 3),
        ),
        Claim(
            f"{problem}: shocks cost epochs, and fewer of them the longer MRI is.",
            f"Mean epochs at rate {GREEDIEST}: {_listing(by_mri, 'MRI')}, "
            f"{plain.mean_epochs[GREEDIEST]:.0f} without shocks.",
            bool(by_mri.is_monotonic_decreasing and by_mri.min() >= plain.mean_epochs[GREEDIEST]),
        ),
        Claim(
            f"{problem}: MRS plays a significant part.",
            f"From {min(MRSS)} to {max(MRSS)}, it changes the mean epochs by at most "
            f"{mrs_effect:.1%}.",
            bool(mrs_effect > 0.05),
        ),
    ]


def _xop_claims(rows: pd.DataFrame) -> list[Claim]:
    plain, shocked = _split(rows)
    worst = shocked.failures.groupby("max_rate").max()
    return [
        _speed_claim(XOP, plain, 417),
        Claim(
            f"{XOP}: without shocks, 2 to 6 nets in 50 fail at every maximum rate.",
            f"Failures: {_listing(plain.failures)}.",
            bool(plain.failures.min() >= 2),
        ),
        Claim(
            f"{XOP}: shocking removes those failures, at every maximum rate above 1.",
            f"Failures in the worst shocked setting: {_listing(worst)}. Without shocks there were "
            f"{plain.failures.drop(1).sum()} to remove above rate 1.",
            bool(plain.failures.drop(1).all() and not worst.drop(1).any()),
        ),
    ]


def _draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 6.8), layout="constrained")
    panels = figure.subplots(2, table.problem.nunique(), sharex=True)
    for (top, bottom), (problem, rows) in zip(
        panels.T, table.groupby("problem", sort=False), strict=True
    ):
        plain, shocked = _split(rows)
        for axes, measure in ((top, "mean_epochs"), (bottom, "failures")):
            axes.plot(plain[measure], "o-", color="black", label="no shocks")
            for (mri, mrs), line in shocked.groupby(["mri", "mrs"]):
                style = (".-", "x--")[MRSS.index(mrs)]
                label, colour = f"MRI {mri:g}, MRS {mrs:g}", f"C{MRIS.index(mri)}"
                axes.plot(line[measure], style, color=colour, label=label, lw=1)
        top.set_ylim(bottom=0)
        top.set(title=problem, ylabel="mean epochs to converge")
        bottom.set(
            xlabel="maximum rate", xticks=MAX_RATES, ylabel=f"failures in {rows.nets.iloc[0]} nets"
        )
        bottom.locator_params("y", integer=True)
    figure.legend(*top.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
