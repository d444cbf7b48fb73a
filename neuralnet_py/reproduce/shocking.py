"""Janét et al.'s section 4: greedy adaptive rates with and without shocks, on XOR and XOP."""

import math
from functools import partial
from itertools import pairwise, product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from .._native.core import Floats
from .._training.minimize import minimize
from . import xop
from .evidence import Verdict, all_of, mean, percent
from .report import Claim, Report
from .training import SEED, train_runs

MAX_RATES, MRIS, MRSS = (1, 5, 10, 20), (50, 100, 200), (0.01, 0.5)
NOTABLE = 0.05  # the least change in mean epochs that counts as playing a part
TOLERANCE = 0.1  # a net has converged once every output is this near its target
XOR_NETS, XOR_FIRST_RATE, XOR_EPOCHS = 1000, 0.9, 10_000
XOP_NETS, XOP_FIRST_RATE, XOP_EPOCHS = 50, 0.4, 3000
XOR_INPUTS, XOR_TARGETS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
HALF_SSE, SSE, XOP = "XOR, ½SSE", "XOR, SSE", "XOP, ½SSE"

SHOCKS = list(product(MRIS, MRSS))
PLAIN = (0, 0)  # stands for the MRI and MRS of a net that is never shocked


def run(seed: int = SEED, starts: int | None = None) -> Report:
    """`starts` is the number of nets for each problem, by default the paper's."""
    trainers = {
        HALF_SSE: partial(train_xor, 1, seed, starts or XOR_NETS),
        SSE: partial(train_xor, 2, seed, starts or XOR_NETS),
        XOP: partial(train_xop, seed, starts or XOP_NETS),
    }
    columns: dict[str, dict[tuple[float, ...], list[float]]] = {name: {} for name in trainers}
    cases = list(product(trainers, [PLAIN, *SHOCKS], MAX_RATES))
    for problem, shock, max_rate in tqdm(cases, desc="shocking", unit="setting"):
        control = {} if shock == PLAIN else {"mri": shock[0], "mrs": shock[1]}
        algorithm = "shocking" if control else "jacobs"
        columns[problem][*shock, max_rate] = trainers[problem](
            algorithm, control | {"max_rate": max_rate}
        )
    # For each problem, a row a net and a column a setting. A net that failed has NaN.
    epochs = {
        problem: pd.DataFrame(found).rename_axis(columns=["mri", "mrs", "max_rate"])
        for problem, found in columns.items()
    }
    claims = [
        *xor_claims(HALF_SSE, epochs[HALF_SSE]),
        *xor_claims(SSE, epochs[SSE]),
        *xop_claims(epochs[XOP]),
    ]
    table = pd.concat(_summary(*item) for item in epochs.items())
    return Report("shocking", claims, {"shocking": _draw(epochs)}, {"shocking": table})


def _summary(problem: str, epochs: pd.DataFrame) -> pd.DataFrame:
    figures = {
        "problem": problem,
        "algorithm": np.where(epochs.columns.get_level_values("mri"), "shocking", "jacobs"),
        "nets": len(epochs),
        "failures": epochs.isna().sum(),
        "mean_epochs": epochs.mean(),
        "sd_epochs": epochs.std(),
    }
    return pd.DataFrame(figures).reset_index().replace({"mri": 0, "mrs": 0}, math.nan)


def train_xor(
    scale: int, seed: int, nets: int, algorithm: str, control: dict[str, float]
) -> list[float]:
    """Descend `scale` times ½SSE, which is to descend ½SSE at `scale` times the rates."""
    generator = np.random.default_rng(seed)
    starts = generator.uniform(-0.1, 0.1, (nets, 9))
    starts[:, -2:] = generator.choice([-1, 1], (nets, 2))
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
        rep=nets,
        startweights=starts.ravel(),
    )
    return [run.steps - 1 if run.outcome == "tolerance" else math.nan for run in runs]


def train_xop(seed: int, nets: int, algorithm: str, control: dict[str, float]) -> list[float]:
    network, generator = xop.Network(), np.random.default_rng(seed)

    def is_solved() -> bool:
        return bool(np.abs(network.misses).max() <= TOLERANCE)

    def stop_if_solved(_: Floats) -> None:
        if is_solved():
            raise StopIteration

    epochs = []
    for _ in range(nets):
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
        epochs.append(result.nit if is_solved() else math.nan)
    return epochs


def _split(epochs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The nets without shocks, by maximum rate, and those with, by MRI, MRS and maximum rate."""
    return epochs[PLAIN[0]][PLAIN[1]], epochs.loc[:, list(MRIS)]


def _averaged(shocked: pd.DataFrame, level: str) -> pd.DataFrame:
    """Each net's mean over the settings that share a value of `level`."""
    return shocked.T.groupby(level).mean().T


def _exceeds(larger: pd.Series, smaller: pd.Series) -> Verdict:
    """Whether one mean exceeds another. Nets share their starts, so they are judged in pairs."""
    return bool(larger.mean() > smaller.mean()) and (mean(larger - smaller).exceeds(0) or None)


def _falls(values: pd.DataFrame) -> Verdict:
    return all_of(_exceeds(values[a], values[b]) for a, b in pairwise(values.columns))


def _listing(values: pd.Series, what: str = "rate") -> str:
    return ", ".join(f"{value:.0f} at {what} {key:g}" for key, value in values.items())


def _epoch_claims(problem: str, epochs: pd.DataFrame, papers_best: int) -> list[Claim]:
    plain, shocked = _split(epochs)
    by_rate, by_mri = _averaged(shocked, "max_rate"), _averaged(shocked, "mri")
    return [
        Claim(
            f"{problem}: greedier rates train faster.",
            f"Mean epochs without shocks: {_listing(plain.mean())}. The paper's lowest is "
            f"{papers_best}.",
            _falls(plain),
        ),
        Claim(
            f"{problem}: shocks cost epochs.",
            f"Mean epochs with shocks: {_listing(by_rate.mean())}.",
            all_of(_exceeds(by_rate[rate], plain[rate]) for rate in MAX_RATES),
        ),
        Claim(
            f"{problem}: a longer MRI trains faster.",
            f"Mean epochs over all rates: {_listing(by_mri.mean(), 'MRI')}.",
            _falls(by_mri),
        ),
    ]


def xor_claims(problem: str, epochs: pd.DataFrame) -> list[Claim]:
    plain, shocked = _split(epochs.isna().astype(float))
    worst_plain, worst_shocked = (failed[failed.sum().idxmax()] for failed in (plain, shocked))
    low, high = (epochs.xs(mrs, axis=1, level="mrs") for mrs in MRSS)
    changes = (low.mean() / high.mean() - 1).abs()
    most = changes.idxmax()
    change = mean((low[most] - high[most]) * np.sign(low[most].mean() - high[most].mean()))
    return [
        *_epoch_claims(problem, epochs, 240),
        Claim(
            f"{problem}: failures rise with the maximum rate.",
            f"Failures in {len(epochs)} nets without shocks: {_listing(plain.sum())}. The paper "
            "has from 2 to 33 in 1000.",
            _falls(plain.iloc[:, ::-1]),
        ),
        Claim(
            f"{problem}: shocking cuts the failures of the worst setting.",
            f"From {worst_plain.sum():.0f} to {worst_shocked.sum():.0f}. The paper has 33 to 21.",
            _exceeds(worst_plain, worst_shocked),
        ),
        Claim(
            f"{problem}: MRS plays a significant part (changes the mean epochs by {NOTABLE:.0%}).",
            f"From {min(MRSS)} to {max(MRSS)}, it changes them by at most {changes[most]:.1%}.",
            bool(changes[most] > NOTABLE) and (change.exceeds(NOTABLE * high[most].mean()) or None),
        ),
    ]


def xop_claims(epochs: pd.DataFrame) -> list[Claim]:
    plain, shocked = _split(epochs.isna().astype(float))
    worst = shocked.sum().groupby("max_rate").max()
    greedy = list(MAX_RATES[1:])
    return [
        *_epoch_claims(XOP, epochs, 417),
        Claim(
            f"{XOP}: without shocks, about 4% of the nets or more fail at every maximum rate.",
            f"Failures in {len(epochs)} nets: {_listing(plain.sum())}.",
            all_of(percent(share, len(epochs)).exceeds(3.5) for share in plain.mean()),
        ),
        Claim(
            f"{XOP}: shocking removes those failures, at every maximum rate above 1.",
            f"Failures in the worst shocked setting: {_listing(worst)}. Without shocks there were "
            f"{plain[greedy].sum().sum():.0f} to remove above rate 1.",
            not worst[greedy].any() and all_of(mean(plain[rate]).exceeds(0) for rate in greedy),
        ),
    ]


def _draw(by_problem: dict[str, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(11, 6.8), layout="constrained")
    panels = figure.subplots(2, len(by_problem), sharex=True)
    for (top, bottom), (problem, epochs) in zip(panels.T, by_problem.items(), strict=True):
        for axes, figures in ((top, epochs.mean()), (bottom, epochs.isna().sum())):
            axes.plot(figures[PLAIN], "o-", color="black", label="no shocks")
            for mri, mrs in SHOCKS:
                style = (".-", "x--")[MRSS.index(mrs)]
                label, colour = f"MRI {mri:g}, MRS {mrs:g}", f"C{MRIS.index(mri)}"
                axes.plot(figures[mri, mrs], style, color=colour, label=label, lw=1)
        top.set_ylim(bottom=0)
        top.set(title=problem, ylabel="mean epochs to converge")
        bottom.set(xlabel="maximum rate", xticks=MAX_RATES, ylabel=f"failures in {len(epochs)}")
        bottom.locator_params("y", integer=True)
    figure.legend(*top.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
