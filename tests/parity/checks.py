"""Runs a call in the real neuralnet, and holds each of our two fronts against the result."""

import warnings
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import neuralnet_py
from neuralnet_py import bridge
from neuralnet_py.bridge._fields import field_agreement
from neuralnet_py.bridge._session import r_code, rinterface
from neuralnet_py.bridge._values import as_r, from_r_value


def r(function, *arguments):
    return r_code(Path(__file__).with_suffix(".R"))[function](*arguments)


@contextmanager
def r_options(**options):
    set_options = rinterface().baseenv["options"]
    before = set_options(**options)
    try:
        yield
    finally:
        set_options(before)


@dataclass
class Outcome:
    differences: list
    fallbacks: float
    checked_steps: float
    bound_used: float


def python_fit(call, frame=None, **extras):
    options = {"seed": call.seed, **call.arguments, **extras}
    with warnings.catch_warnings(action="ignore", category=neuralnet_py.FitWarning):
        return neuralnet_py.neuralnet(
            call.formula, call.frame() if frame is None else frame, **options
        )


def summarise(fit, agreement):
    return Outcome(
        [name for name, agrees in agreement.items() if not agrees],
        sum(run.fallbacks for run in fit.runs),
        sum(run.checked_steps for run in fit.runs),
        max(run.bound_used for run in fit.runs),
    )


class Reference:
    """What the real neuralnet makes of a call."""

    def __init__(self, call):
        self.call, self.frame = call, call.frame()
        self._r_frame = as_r(self.frame)
        self.attempt = self._attempt()
        if call.kind == "last step":
            call.arguments["stepmax"] = max(1, self.steps)  # a run that diverges reports none
            self.attempt = self._attempt()

    def _attempt(self):
        return r("attempt_neuralnet", self._r_arguments({}), self.call.seed)

    def _r_arguments(self, extras):
        given = self.call.arguments | extras
        arguments = {name.replace("_", "."): value for name, value in given.items()}
        return as_r({"formula": self.call.formula, "data": self._r_frame, **arguments})

    @property
    def steps(self):
        return int(r("total_steps", self.attempt)[0])

    @cached_property
    def parts(self):
        return from_r_value(r("attempt_parts", self.attempt))

    def check_r(self, **extras):
        found = r("check_r_package", self.attempt, self._r_arguments(extras), self.call.seed)
        differences, *counts = found
        return Outcome(list(differences), *(count[0] for count in counts))

    def check_python(self, **extras):
        with bridge.r_arithmetic():
            fit = python_fit(self.call, self.frame, **extras)
            return summarise(fit, field_agreement(self.parts, fit))

    def check(self, front, **extras):
        return {"R": self.check_r, "Python": self.check_python}[front](**extras)


FRONTS = ("R", "Python")


def assert_parity(references, front, **extras):
    """Gives each check's outcome."""
    outcomes = [reference.check(front, **extras) for reference in references]
    failures = [
        f"{reference.call}: {outcome.differences}"
        for reference, outcome in zip(references, outcomes, strict=True)
        if outcome.differences
    ]
    assert not failures, "\n".join(failures)
    return outcomes
