"""Finds a threshold at which a call converges, after neuralnet has worked for a second or more."""

import math

import numpy as np

from neuralnet_py.bridge._values import from_r_value

from .contest import Call, fit_in_r, r

SECONDS = 1.1
MOST_SEEDS = 6
LONGEST = 1.6  # times the wanted length


def neuralnet_seconds_a_step(call: Call) -> float:
    steps, seconds = 2, 0.0
    base = call | {"threshold": 0, "rep": 1, "seed": 1}
    fit_in_r("neuralnet", base | {"stepmax": 2})
    while seconds < 0.1 and steps < 20_000:
        steps *= 2
        seconds = fit_in_r("neuralnet", base | {"stepmax": steps})[0]
    # Leaves out the part that does not grow with the steps.
    return max(seconds - fit_in_r("neuralnet", base | {"stepmax": 1})[0], seconds / 2) / (steps - 1)


def lengthened(call: Call, fewest_steps: int) -> tuple[Call, int]:
    """Add the first seed from 1, and the largest threshold, that make the call long enough.

    `fewest_steps` is for each repetition. Where no seed will do, give the longest call that was
    found, and how often to repeat it.
    """
    repetitions = call.get("rep", 1)
    wanted = max(SECONDS / neuralnet_seconds_a_step(call), fewest_steps * repetitions)
    stepmax = int(LONGEST * wanted / min(repetitions, 4)) + 3
    most_steps, longest = 0, call
    for seed in range(1, MOST_SEEDS + 1):
        seeded = call | {"seed": seed, "stepmax": stepmax}
        steps, threshold = _threshold(seeded, wanted)
        if steps > most_steps:
            most_steps, longest = steps, seeded | {"threshold": threshold}
        if steps >= wanted:
            break
    return longest, math.ceil(wanted / most_steps)


def _threshold(call: Call, wanted: float) -> tuple[int, float]:
    """Give the total steps and the largest threshold that reach `wanted`, or come nearest."""
    traced = call | {"threshold": 0, "trace": True, "control": {"trace_rows": call["stepmax"] + 1}}
    histories = from_r_value(r("gradient_histories")(fit_in_r("neuralnetc", traced)[1]))
    records = [np.fmin.accumulate(history) for history in histories]
    thresholds = np.unique(np.concatenate(records))
    thresholds = thresholds[thresholds >= max(record[-1] for record in records)][::-1]
    steps = sum(np.searchsorted(-record, -thresholds) + 1 for record in records)
    at = min(int(np.searchsorted(steps, wanted)), len(steps) - 1)
    return int(steps[at]), float(thresholds[at])
