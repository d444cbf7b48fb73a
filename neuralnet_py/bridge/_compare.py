"""Fits the real neuralnet and the cffi core on one call."""

import bisect
import dataclasses
import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._support import arguments as _arguments
from .._support.warnings import ConvergenceWarning, FitWarning
from .._training.fit import Fit
from .._training.train import neuralnet
from ._arithmetic import r_arithmetic
from ._fields import field_agreement, same_bytes
from ._session import interruptible, r_code, rinterface
from ._to_r import has_plain_inputs
from ._values import as_r, from_r_value

_NEURALNETS_ALGORITHMS = ("rprop+", "rprop-", "sag", "slr", "backprop")
_SHARED_ARGUMENTS = (
    "threshold",
    "stepmax",
    "rep",
    "learningrate",
    "algorithm",
    "err_fct",
    "act_fct",
    "exclude",
    "constant_weights",
    "likelihood",
)
_LARGEST_SEED = 2**31 - 1

_Real = dict[str, Any]  # what R's attempt_parts() gives


@dataclasses.dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found.

    Attributes:
        fields: For each field, under R's name, whether the bytes agree.
        first_difference: The first step at which a repetition's weights part, if they do.
        repetition: That repetition's place in `fit.runs`.
        recoded: neuralnet cannot read the formula, so it was given the columns that we coded.
        fit: Our fit.
    """

    fields: dict[str, bool]
    first_difference: int | None
    repetition: int | None
    neuralnet_seconds: float
    our_seconds: float
    recoded: bool
    fit: Fit

    @property
    def differences(self) -> list[str]:
        return [name for name, agrees in self.fields.items() if not agrees]

    @property
    def identical(self) -> bool:
        return not self.differences

    @property
    def speedup(self) -> float:
        return self.neuralnet_seconds / self.our_seconds

    def __repr__(self) -> str:
        verdicts = {True: "identical", False: "DIFFERENT"}
        lines = [f"{name:<20} {verdicts[agrees]}" for name, agrees in self.fields.items()]
        if self.first_difference is not None:
            lines.append(f"Run {self.repetition} parts at step {self.first_difference}.")
        if self.recoded:
            lines.append("neuralnet cannot read this formula, and was given our coded columns.")
        converged = sum(run.converged for run in self.fit.runs)
        lines.append(
            f"{converged} of {len(self.fit.runs)} repetitions converged. neuralnet took "
            f"{self.neuralnet_seconds:.3f} s and we {self.our_seconds:.3f} s: {self.speedup:.1f}x."
        )
        return "\n".join(lines)


def compare(formula: str, frame: object, *, seed: int = 42, **arguments: Any) -> Comparison:
    """Fit the real neuralnet in an embedded R, and the cffi core with that R's arithmetic.

    Args:
        formula, frame, **arguments: As for `neuralnet`, with algorithms and functions that R's
            neuralnet has too.
        seed: Both sides draw their start weights as after `set.seed(seed)`.
    """
    seed = _arguments.whole("seed", seed, -_LARGEST_SEED, _LARGEST_SEED)

    def ours(**changes: Any) -> Fit:
        return neuralnet(formula, frame, seed=seed, **(arguments | changes))

    def theirs(**changes: Any) -> _Real:
        given = as_r(call | changes)
        with interruptible():
            attempt = r_code()["attempt_neuralnet"](given, seed)
        return dict(from_r_value(r_code()["attempt_parts"](attempt)))

    def ours_until(step: int) -> Fit:
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            return ours(stepmax=step, lifesign="none", progress=False)

    with r_arithmetic(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # One step each checks the call, and keeps the loading of code out of the times.
        probe = ours_until(1)
        call = _r_arguments(probe, arguments) | {"formula": formula, "data": frame}
        is_readable = not arguments.get("context") and _is_readable(probe, frame)
        recoded = not is_readable or _has_refused(theirs(stepmax=1))
        if recoded:
            call |= _coded_call(probe)
        real = theirs()
        if _has_refused(real):
            raise ValueError(f"R's neuralnet refuses this call: {real['failure'][0]}")
        started = time.perf_counter()
        fit = ours()
        seconds = time.perf_counter() - started
        fields = field_agreement(real, _under_coded_names(fit) if recoded else fit)
        parting = _parting(real, fit, lambda step: (theirs(stepmax=step), ours_until(step)))
    return Comparison(fields, *parting, real["seconds"].item(), seconds, recoded, fit)


def _r_arguments(fit: Fit, arguments: dict[str, Any]) -> dict[str, object]:
    """Spell the arguments as neuralnet reads them: it takes pairs by position, and flat starts."""
    network, settings = fit.network, fit.training.settings
    if lacking := _beyond_neuralnet(fit):
        raise ValueError(f"R's neuralnet has nothing to compare with this {' or '.join(lacking)}.")
    shared = {name: arguments[name] for name in _SHARED_ARGUMENTS if name in arguments}
    if arguments.get("startweights") is not None:
        free = slice(None) if network.fixed is None else ~network.fixed
        shared["startweights"] = np.concatenate([run.flat_startweights[free] for run in fit.runs])
    shared |= {
        "hidden": fit.hidden or 0,
        "learningrate_limit": settings.learningrate_limit,
        "learningrate_factor": settings.learningrate_factor,
        "linear_output": network.output_act_fct == "linear",
    }
    return {name.replace("_", "."): value for name, value in shared.items()}


def _beyond_neuralnet(fit: Fit) -> list[str]:
    """Name the arguments whose values neuralnet lacks. Python's functions cannot reach it."""
    network, problem = fit.network, fit.training
    is_beyond = {
        "algorithm": fit.algorithm not in _NEURALNETS_ALGORITHMS,
        "act_fct": network.act_fct not in ("logistic", "tanh"),
        "output_act_fct": network.output_act_fct not in ("linear", network.act_fct),
        "err_fct": not isinstance(network.err_fct, str),
        "decay": fit.decay > 0,
        "scale": fit.scale,
        "sample_weight": problem.case_weights is not None,
        "validation": problem.held_out is not None,
    }
    names = [repr(name) for name, beyond in is_beyond.items() if beyond]
    return names if names or network.in_neuralnet else ["'control'"]


def _is_readable(fit: Fit, frame: object) -> bool:
    """Whether the formula means the same to neuralnet, and quotes no name that R must parse."""
    if not isinstance(frame, pd.DataFrame) or not has_plain_inputs(fit) or "`" in str(fit.formula):
        return False
    names, has_every_row = fit.input_names, len(fit.response) == len(frame)
    return has_every_row and list(rinterface().baseenv["make.names"](as_r(names))) == names


def _has_refused(real: _Real) -> bool:
    return not real["runs"] and not real["diverged"].item()


def _coded_names(fit: Fit) -> tuple[tuple[str, ...], tuple[str, ...]]:
    inputs = tuple(f"x{at}" for at in range(len(fit.input_names)))
    return inputs, tuple(f"y{at}" for at in range(len(fit.output_names)))


def _coded_call(fit: Fit) -> dict[str, object]:
    inputs, outputs = _coded_names(fit)
    data = pd.DataFrame(np.hstack([fit.covariate, fit.response]), columns=[*inputs, *outputs])
    return {"formula": f"{' + '.join(outputs)} ~ .", "data": data}


def _under_coded_names(fit: Fit) -> Fit:
    inputs, outputs = _coded_names(fit)
    coding = dataclasses.replace(fit.coding, names=inputs)
    response = dataclasses.replace(fit.response_coding, names=outputs)
    return dataclasses.replace(fit, coding=coding, response_coding=response)


def _parting(
    real: _Real, fit: Fit, both_until: Callable[[int], tuple[_Real, Fit]]
) -> tuple[int | None, int | None]:
    """Find the step and the repetition at which the weights first part, by stopping both early."""

    def parted(real: _Real, fit: Fit) -> Sequence[int]:
        pairs = enumerate(zip(real["runs"], fit.runs, strict=False))
        return [at for at, (a, b) in pairs if not same_bytes(a["weights"], b.flat_weights)]

    if not (repetitions := parted(real, fit)):
        return None, None
    at = repetitions[0]

    def has_parted(step: int) -> bool:
        return at in parted(*both_until(step))

    # Doubling first keeps the cost in proportion to the answer, which is usually early.
    last, step = max(fit.runs[at].steps, int(real["runs"][at]["steps"].item())), 1
    while step < last and not has_parted(step):
        step *= 2
    steps = range(step // 2 + 1, min(step, last))
    return steps.start + bisect.bisect_left(steps, True, key=has_parted), at
