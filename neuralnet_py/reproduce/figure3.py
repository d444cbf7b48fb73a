"""Bailey's Figure 3: neuralnet's GRprop (`sag`) stalls while fitting a line to two points."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from tqdm import tqdm

from .. import bridge
from .._model.run import Run
from .._native.core import Floats
from .evidence import percent
from .report import Claim, Report
from .training import SEED, train_runs

LINE = pd.DataFrame({"x": [-1.0, 1.0], "y": [-1.0, 1.0]})
STARTS = {"A": (0.8, 0.2), "B": (0.8, 1.8)}
MINIMUM = (0.0, 1.0)
STEPMAX = 10_000
VIRTUALLY_ALL = 90  # percent
VARIANTS = {
    "sag": ("sag", {}),
    "slr": ("slr", {}),
    "rprop+": ("rprop+", {}),
    "arcprop": ("arcprop", {}),
    "grprop": ("grprop", {}),
    "grprop-eq3": ("grprop-eq3", {}),
    "grprop-eq4": ("grprop-eq4", {}),
    "grprop-eq3, when needed": ("grprop-eq3", {"correct": "needed"}),
    "grprop-eq4, when needed": ("grprop-eq4", {"correct": "needed"}),
}
MAPPED = ("sag", "slr", "arcprop")
COLOURS = {"A": "tab:blue", "B": "tab:red"}
CONVERGES, STALLS = "#a8cdea", "#e0685a"

Walks = dict[str, dict[str, Run]]  # by variant, then by start


def run(seed: int = SEED, starts: int = 10_000) -> Report:
    walks = {variant: _walk(*settings) for variant, settings in VARIANTS.items()}
    # A regular grid would alias with the first step of 0.1, and so change the shares.
    points = MINIMUM + np.random.default_rng(seed).uniform(-1, 1, (starts, 2))
    stalls = pd.concat(
        _map_stalls(algorithm, points) for algorithm in tqdm(MAPPED, desc="figure3", unit="map")
    )
    pictures = {
        "figure3": _draw_overview(walks, stalls),
        "figure3-variants": _draw_variants(walks),
        "figure3-stalls": _draw_maps(stalls),
    }
    paths = {
        (variant, start): _path(walk)
        for variant, by_start in walks.items()
        for start, walk in by_start.items()
    }
    tables = {
        "figure3-paths": pd.concat(paths, names=["variant", "start"]).reset_index([0, 1]),
        "figure3-stalls": stalls,
    }
    return Report("figure3", [*_claims(walks, stalls), _beside_neuralnet()], pictures, tables)


def _train(starts: Floats, **arguments: object) -> list[Run]:
    arguments |= {"rep": len(starts), "startweights": np.ravel(starts)}
    return train_runs(LINE.x, LINE.y, hidden=0, stepmax=STEPMAX, **arguments)


def _walk(algorithm: str, control: dict[str, str]) -> dict[str, Run]:
    runs = _train(
        np.array([*STARTS.values()]), algorithm=algorithm, control=control, trace="weights"
    )
    return dict(zip(STARTS, runs, strict=True))


def _path(walk: Run) -> pd.DataFrame:
    trace = walk.trace
    assert trace is not None
    return trace.set_axis([*trace.columns[:-2], "w0", "w1"], axis=1)


def _map_stalls(algorithm: str, starts: Floats) -> pd.DataFrame:
    runs = _train(starts, algorithm=algorithm)
    return pd.DataFrame(starts, columns=["w0", "w1"]).assign(
        algorithm=algorithm,
        steps=[run.steps for run in runs],
        stalls=[not run.converged for run in runs],
    )


def _ending(walk: Run) -> str:
    if walk.converged:
        return f"{walk.steps} steps"
    if walk.outcome == "non-finite" or walk.error > _path(walk).error[0]:
        return "diverges"
    return "stalls"


def _claims(walks: Walks, stalls: pd.DataFrame) -> list[Claim]:
    def endings(*variants: str) -> str:
        return "; ".join(
            f"{variant}: "
            + ", ".join(f"{_ending(walk)} from {start}" for start, walk in walks[variant].items())
            for variant in variants
        )

    from_a, from_b = walks["sag"].values()
    sag, slr, arcprop = (stalls[stalls.algorithm == algorithm] for algorithm in MAPPED)
    upper = np.where(sag.w1 > MINIMUM[1], "upper", "lower")
    right = np.where(sag.w0 > MINIMUM[0], "right", "left")
    quadrants = {
        " ".join(name): percent(rows.mean(), len(rows))
        for name, rows in sag.stalls.groupby([upper, right])
    }
    first_slope = _path(walks["grprop"]["B"]).slope[0]
    corrected = ("grprop-eq3", "grprop-eq4")
    corrected_endings = {_ending(walk) for name in corrected for walk in walks[name].values()}
    return [
        Claim(
            "From A, neuralnet's GRprop reaches the minimum C in 9 steps.",
            f"sag: {_ending(from_a)}.",
            from_a.converged and from_a.steps == 9,
        ),
        Claim(
            "From B it soon bogs down, and 10,000 steps take it only as far as D.",
            f"After {from_b.steps:,} steps sag is at "
            f"({', '.join(f'{weight:.17g}' for weight in from_b.flat_weights)}).",
            from_b.stalled,
        ),
        Claim(
            f"It fails from virtually anywhere (over {VIRTUALLY_ALL}%) above and right of C.",
            f"Of {len(sag):,} random starts within 1 of C in each weight, sag stalls from: "
            + ", ".join(f"{name} {share}" for name, share in quadrants.items())
            + ". The paper does not mention the other quadrants. In all, sag stalls from "
            f"{percent(sag.stalls.mean(), len(sag))} and slr from "
            f"{percent(slr.stalls.mean(), len(slr))}.",
            quadrants["upper right"].exceeds(VIRTUALLY_ALL) if "upper right" in quadrants else None,
        ),
        Claim(
            "Where every gradient is positive, Eq. 1 gives a direction of ascent, of slope delta.",
            f"The slope of grprop's first step from B is {first_slope:+.6g}, with delta = 1e-06.",
            bool(first_slope > 0),
        ),
        Claim(
            "Eq. 3 and Eq. 4 might converge in theory, but may make too little progress.",
            endings(*(variant for variant in VARIANTS if variant.startswith(corrected))) + ".",
            "stalls" in corrected_endings and "diverges" not in corrected_endings,
        ),
        Claim(
            "ARCprop converges.",
            f"{endings('arcprop')}. It fails from {arcprop.stalls.sum()} of the map's "
            f"{len(arcprop):,} starts, and takes at most {arcprop.steps.max()} steps.",
            not arcprop.stalls.any() and all(walk.converged for walk in walks["arcprop"].values()),
        ),
    ]


def _beside_neuralnet() -> Claim:
    text = "The runs of sag from A and from B are those of the real neuralnet."
    try:
        reports = [
            bridge.compare(
                "y ~ x", LINE, hidden=0, algorithm="sag", startweights=start, stepmax=STEPMAX
            )
            for start in STARTS.values()
        ]
    except ImportError as error:
        return Claim(text, f"Not compared. {error}", None)
    if all(report.identical for report in reports):
        return Claim(text, "Every byte is the same.", True)
    return Claim(text, f"They differ: {[report.differences for report in reports]}", False)


def _draw_overview(walks: Walks, stalls: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    paper, cure, stall_map = figure.subplots(1, 3)
    _draw_walks(paper, "neuralnet's GRprop (sag)", walks["sag"])
    _mark(paper, "D", tuple(walks["sag"]["B"].flat_weights), "x")
    _draw_walks(cure, "ARCprop", walks["arcprop"])
    _draw_map(stall_map, "sag", stalls)
    return figure


def _draw_variants(walks: Walks) -> Figure:
    figure = Figure(figsize=(11, 11), layout="constrained")
    for axes, variant in zip(figure.subplots(3, 3).flat, walks, strict=True):
        _draw_walks(axes, variant, walks[variant])
    return figure


def _draw_maps(stalls: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    for axes, algorithm in zip(figure.subplots(1, len(MAPPED)), MAPPED, strict=True):
        _draw_map(axes, algorithm, stalls)
    return figure


def _draw_walks(axes: Axes, title: str, by_start: dict[str, Run]) -> None:
    offsets = np.linspace(-1.05, 1.05, 101)
    distances = np.hypot(*np.meshgrid(offsets, offsets))
    w0, w1 = MINIMUM[0] + offsets, MINIMUM[1] + offsets
    axes.contour(w0, w1, distances, np.arange(1, 8) / 5, colors="0.8", linewidths=0.8)
    for start, walk in by_start.items():
        path = _path(walk)[["w0", "w1"]].clip(-1e6, 1e6)  # matplotlib cannot draw huge lines
        label = f"from {start}: {_ending(walk)}"
        axes.plot(path.w0, path.w1, ".-", color=COLOURS[start], linewidth=1, label=label)
    _finish(axes, title)
    axes.legend(loc="lower left")


def _draw_map(axes: Axes, algorithm: str, stalls: pd.DataFrame) -> None:
    rows = stalls[stalls.algorithm == algorithm]
    colours = np.where(rows.stalls, STALLS, CONVERGES)
    axes.scatter(rows.w0, rows.w1, s=min(30, 6e4 / len(rows)), c=colours, linewidths=0)
    _finish(axes, f"{algorithm} stalls from {rows.stalls.mean():.0%} of starts")
    keys = [Patch(color=CONVERGES, label="converges"), Patch(color=STALLS, label="stalls")]
    axes.legend(handles=keys, loc="lower left", framealpha=1)


def _finish(axes: Axes, title: str) -> None:
    for start, point in STARTS.items():
        _mark(axes, start, point, "o")
    _mark(axes, "C", MINIMUM, "x")
    axes.set(title=title, xlabel="bias $w_0$", ylabel="weight $w_1$", aspect="equal")
    axes.set(xlim=(-1.025, 1.025), ylim=(-0.025, 2.025))
    axes.locator_params(nbins=5)


def _mark(axes: Axes, label: str, point: tuple[float, float], marker: str) -> None:
    axes.plot(*point, marker, color="black", fillstyle="none")
    shift = (6, 0) if marker == "o" else (-15, 0)
    axes.annotate(label, point, shift, textcoords="offset points", va="center", weight="bold")
