"""Bailey's Figure 5 on any data: algorithms compared in pairs, from the same starts."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .._design.data import Data
from .._native import scores
from .._native.core import Floats
from .._native.random import Seed
from .._support import arguments
from .._support.optional import extra
from .._support.warnings import FitWarning
from .fit import Fit
from .train import neuralnet

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# Ascents are read from whole traces, which this many runs hold at a time.
_BATCH = 16
# Stopping makes every run usable, and keeps the host's BLAS out of the results.
_CONTROL = {"at_stepmax": "stop", "trace_rows": 1e7}
_NOT_OPTIONS = {"rep", "seed", "trace", "validation"}

_Options = Mapping[str, Any]
_TestScore = dict[str, Callable[[Fit, int], float]]  # by the measure's name; empty without a test


@dataclass(frozen=True, eq=False, repr=False)
class AlgorithmComparison:
    """What `compare_algorithms` found.

    Attributes:
        baseline: The first algorithm, with which each of the others is compared.
        table: A row for each other algorithm and measure: both medians, the percent of starts from
            which each scored higher, the sign test's `p_value`, and whether that is `significant`
            at 5% over the whole table.
        runs: A row for each algorithm and start, with its scores.
    """

    baseline: str
    table: "pd.DataFrame"
    runs: "pd.DataFrame"

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw a bar for each row of the table, as Bailey's Figure 5 does."""
        with extra("plot"):
            import matplotlib.pyplot as plt

        if ax is None:
            width = max(5, 1.1 * len(self.table))
            ax = plt.subplots(figsize=(width, 4.5), layout="constrained")[1]
        table, places = self.table, range(len(self.table))
        other = table.algorithm[0] if table.algorithm.nunique() == 1 else "the other"
        ax.bar(places, table.baseline_higher, color="0.65", edgecolor="black", label=self.baseline)
        ax.bar(places, -table.higher, bottom=100, color="#a8cdea", edgecolor="black", label=other)
        ax.axhline(50, color="black", linestyle=":", linewidth=1)
        stars = np.where(table.significant, "*", "")
        ax.set_xticks(places, table.measure + stars + "\n" + table.algorithm, fontsize="small")
        ax.set(ylim=(0, 100), ylabel="percent of starts", xlabel="* significant. Gaps are ties.")
        ax.legend(title="Scored higher", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        return ax

    def _heading(self) -> str:
        counts = self.runs.groupby("algorithm", sort=False).converged.sum()
        return (
            f"Compared with {self.baseline} from {self.runs.start.max()} shared starts. "
            f"Converged: {', '.join(f'{name} {count}' for name, count in counts.items())}."
        )

    def __repr__(self) -> str:
        table = self.table.to_string(index=False, float_format="{:.4g}".format)
        return f"{self._heading()}\n{table}"


def compare_algorithms(
    formula: str,
    data: object,
    algorithms: Sequence[str] | Mapping[str, _Options] = ("rprop+", "arcprop"),
    rep: int = 100,
    *,
    test: object = None,
    seed: Seed = None,
    **options: Any,
) -> AlgorithmComparison:
    """Train with each algorithm from the same starts, and compare each with the first.

    The measures are `steps`, which is infinite for a run that did not converge; `ascents`, the
    share of updates that raised the error; and the final `error`.

    Args:
        formula, data: As for `neuralnet`.
        algorithms: Two or more of `algorithms()`. Or a dict from labels to keywords of `neuralnet`,
            in which `algorithm` is the label unless it is given.
        rep: The number of starts.
        test: More rows like `data`. They add the measure `generalisation`, which is the percent
            correct by Luce's rule, or for a numeric response `test_rmse`.
        seed: A whole number gives the table that R gives after `set.seed(seed)`.
        **options: Keywords of `neuralnet` for every algorithm, such as `hidden` and `threshold`.
    """
    import pandas as pd

    variants = _variants(algorithms)
    given = set(options).union(*variants.values())
    if refused := (given & _NOT_OPTIONS) | (set(options) & {"algorithm"}):
        raise TypeError(f"compare_algorithms() cannot pass {min(refused)!r} on to neuralnet().")
    trainers = {
        label: partial(_train, formula, data, {"algorithm": label}, options, own)
        for label, own in variants.items()
    }
    baseline = next(iter(trainers))
    first = trainers[baseline](rep=rep, seed=seed, stepmax=1)
    starts = np.array([run.flat_startweights for run in first.runs])
    for trainer in trainers.values():  # so that a wrong argument is refused before the long work
        checked = trainer(startweights=starts[0], stepmax=1)
        if checked.weight_names != first.weight_names:
            raise ValueError("The 'algorithms' share their starts, so they must share one network.")
    test_score = {} if test is None else _test_score(first, formula, data, test, options)
    runs = pd.DataFrame(
        {"algorithm": label, "start": start} | found
        for label, trainer in trainers.items()
        for start, found in enumerate(_score_runs(trainer, starts, test_score), 1)
    )
    return AlgorithmComparison(baseline, _tabulate(runs), runs)


def _variants(algorithms: object) -> dict[str, _Options]:
    variants: dict[str, _Options]
    if isinstance(algorithms, Mapping):
        variants = {name: arguments.mapping("algorithms", own) for name, own in algorithms.items()}
    elif isinstance(algorithms, str) or not np.iterable(algorithms):
        raise arguments.wrong_type("algorithms", "a list of names, or a dict", algorithms)
    else:
        variants = {name: {} for name in algorithms}
    if len(variants) < 2:
        raise ValueError("'algorithms' must name at least two different algorithms.")
    return variants


def _train(formula: str, data: object, *layers: _Options, **last: Any) -> Fit:
    """Train with keywords, and entries of `control`, of which the later override the earlier."""
    options: dict[str, Any] = {}
    control: dict[str, Any] = {}
    for layer in (*layers, last):
        options |= layer
        control |= arguments.mapping("control", layer.get("control"))
    options["control"] = control | _CONTROL
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        return neuralnet(formula, data, **options)


def _test_score(
    fit: Fit, formula: str, data: object, test: object, options: _Options
) -> _TestScore:
    """Code the test's response along with the data's, so that it has every class."""
    import pandas as pd

    frames = Data("data", data).frame, Data("test", test).frame
    if frames[1] is None or frames[1].empty:
        raise ValueError("'test' must be a data frame with some rows.")
    reading = {name: options[name] for name in ("context", "na_action") if name in options}
    try:
        both = _train(
            formula,
            pd.concat(frames, join="inner", ignore_index=True),
            reading,
            hidden=0,
            stepmax=1,
        )
    except ValueError as error:
        raise ValueError(f"'test' cannot be read as further rows of 'data'. {error}") from None
    if unseen := set(both.output_names) - set(fit.output_names):
        raise ValueError(f"'test' has classes that 'data' lacks: {sorted(unseen)}.")
    response = both.response[:, list(map(both.output_names.index, fit.output_names))]
    known, targets = np.split(response, [len(fit.response)])
    if len(targets) != len(frames[1]) or not np.array_equal(known, fit.response):
        raise ValueError(
            "'test' must have no missing values, and each row's response must depend on that row "
            "alone. Make a response such as scale(y) a column first."
        )
    name, score = (
        ("generalisation", scores.percent_correct)
        if scores.are_classes(response)
        else ("test_rmse", scores.root_mean_square_error)
    )
    return {name: lambda trained, at: score(trained.predict(test, rep=at), targets)}


def _score_runs(
    trainer: Callable[..., Fit], starts: Floats, test_score: _TestScore
) -> Iterator[dict[str, object]]:
    for batch in np.split(starts, range(_BATCH, len(starts), _BATCH)):
        fit = trainer(rep=len(batch), startweights=batch.ravel(), trace=True)
        for at, run in enumerate(fit.runs):
            trace = run.trace
            assert trace is not None
            yield {
                "outcome": run.outcome,
                "converged": run.converged,
                "steps": float(run.steps) if run.converged else math.inf,
                "ascents": scores.share_of_ascents(trace.step, trace.error, trace.rejections),
                "error": math.inf if math.isnan(run.error) else run.error,
            } | {name: score(fit, at) for name, score in test_score.items()}


def _tabulate(runs: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    (_, baseline), *others = runs.groupby("algorithm", sort=False)
    measures = runs.columns.drop(["algorithm", "start", "outcome", "converged"])
    return pd.DataFrame(
        {
            "algorithm": label,
            "measure": measure,
            "baseline_median": baseline[measure].median(),
            "median": rows[measure].median(),
        }
        | scores.compare_pairs(baseline[measure], rows[measure], len(others) * len(measures))
        for label, rows in others
        for measure in measures
    )
