"""neuralnet's training log, in its layout."""

import sys
import time
from collections.abc import Sequence

from .._design.labels import label
from .._native.starts import Start
from .._native.trainer import Result, Trainer


def announce(trainer: Trainer, starts: Sequence[Start], at: int, interval: float) -> Result:
    """Train one repetition, with a line every `interval` steps and one at its end."""
    settings, began = trainer.problem.settings, time.perf_counter()
    hidden = ", ".join(map(str, trainer.problem.network.sizes[1:-1])) or "0"
    heading = (
        f"hidden: {hidden}    thresh: {label(float(settings.threshold))}    "
        f"rep: {at + 1:>{len(str(len(starts)))}}/{len(starts)}    steps: "
    )
    width = max(len(label(float(settings.stepmax))), len("stepmax"))
    _say(heading)
    active, start = trainer.begin(starts[at])
    while True:
        trainer.advance([active], interval)
        report = active.report()
        lowest = f"\tmin thresh: {label(report.lowest_threshold)}\n"
        if active.outcome != "running":
            break
        _say(f"{label(report.steps):>{width}}{lowest}{' ' * len(heading)}")
    run = trainer.finish(active, start)
    if report.usable:
        figures = (key for key in ("error", "aic", "bic") if run[key] is not None)
        shown = "".join(_figure(key, run[key]) for key in figures)
        _say(f"{run['steps']:{width}}{shown}\ttime: {time.perf_counter() - began:.2f} secs\n")
    else:
        _say(run["outcome"] + lowest)
    return run


def _figure(name: str, value: float) -> str:
    """Round to five decimals, and pad with spaces for those that are not shown."""
    return f"\t{name}: {label(round(value, 5)):<{len(label(round(value, 0))) + 6}}"


def _say(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
