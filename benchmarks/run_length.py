"""Finds a threshold at which a call converges, after neuralnet has worked for a second or more."""

import numpy as np

from neuralnet_py.bridge._values import from_r_value

from .contest import Call, fit_in_r, r

SECONDS = 1.1
FEWEST_STEPS_A_REPETITION = 100
MOST_SEEDS = 40
LONGEST = 4  # times the wanted length


def neuralnet_seconds_a_step(call: Call) -> float:
    steps, seconds = 4, 0.0
    base = call | {"threshold": 0, "rep": 1, "seed": 1}
    fit_in_r("neuralnet", base | {"stepmax": 2})
    while seconds < 0.1 and steps < 20_000:
        steps *= 2
        seconds = fit_in_r("neuralnet", base | {"stepmax": steps})[0]
    # Leaves out the part that does not grow with the steps.
    return max(seconds - fit_in_r("neuralnet", base | {"stepmax": 1})[0], seconds / 2) / (steps - 1)


def lengthened(call: Call) -> Call:
    """Add the first seed from 1, and the largest threshold, that make the call long enough."""
    repetitions = call.get("rep", 1)
    wanted = max(SECONDS / neuralnet_seconds_a_step(call), FEWEST_STEPS_A_REPETITION * repetitions)
    for seed in range(1, MOST_SEEDS + 1):
        for stretch in (1.5, LONGEST):
            stepmax = int(stretch * wanted / min(repetitions, 4)) + 3
            if (
                threshold := _threshold(call | {"seed": seed, "stepmax": stepmax}, wanted)
            ) is not None:
                return call | {"seed": seed, "threshold": threshold, "stepmax": stepmax}
    raise LookupError(f"no seed up to {MOST_SEEDS} gives a run of {wanted:.0f} steps")


def _threshold(call: Call, wanted: float) -> float | None:
    traced = call | {"threshold": 0, "trace": True, "control": {"trace_rows": call["stepmax"] + 1}}
    histories = from_r_value(r("gradient_histories")(fit_in_r("neuralnetc", traced)[1]))
    records = [np.fmin.accumulate(history) for history in histories]
    reached_by_all = max(record[-1] for record in records)
    thresholds = np.unique(np.concatenate(records))
    thresholds = thresholds[thresholds >= reached_by_all][::-1]
    steps = sum(np.searchsorted(-record, -thresholds) + 1 for record in records)
    long_enough = thresholds[steps >= wanted]
    return float(long_enough[0]) if len(long_enough) else None
