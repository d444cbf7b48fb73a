"""The package's warnings."""

import inspect
import warnings


class FitWarning(UserWarning):
    """The fit is probably not what was meant."""


class ConvergenceWarning(FitWarning):
    """Some repetition did not converge. Its weights are kept in `Fit.runs`."""


def warn(message: str, category: type[Warning] = FitWarning) -> None:
    """Warn at the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "neuralnet_py":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
