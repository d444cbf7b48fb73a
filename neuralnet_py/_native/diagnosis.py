"""The core's warnings about how a fit ended."""

from collections.abc import Iterable, Iterator
from typing import Any

from .._cffi import ffi, lib
from .._support.warnings import ConvergenceWarning, FitWarning
from .core import CAUSES, OUTCOMES, in_python

_KINDS = {ConvergenceWarning: lib.NN_WARN_CONVERGENCE, FitWarning: lib.NN_WARN_QUALITY}


def diagnose(runs: Iterable[Any]) -> Iterator[tuple[str, type[FitWarning]]]:
    """Give the text and the category of each warning about a fit's runs."""
    endings = [
        (OUTCOMES.index(run.outcome), CAUSES.index(run.cause), run.steps, run.reached_threshold)
        for run in runs
    ]
    array, message = ffi.new("nn_ending[]", endings), ffi.new("nn_message *")
    for category, kind in _KINDS.items():
        if lib.nn_warning(kind, array, len(endings), message):
            yield in_python(message), category
