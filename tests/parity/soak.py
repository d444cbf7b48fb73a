"""A long run of the parity checks. The exit status is 1 if any byte differed or a bound failed."""

import argparse
import itertools
import sys
import time

from checks import FRONTS, Reference, python_fit
from configurations import ALGORITHMS, FILTERED_ALGORITHMS, QUICK_KINDS, SLOW_KINDS, draw

import neuralnet_py
from neuralnet_py import bridge

# Seeds for each one that also draws the slow kinds.
SEEDS_A_SLOW_ROUND = 20
LONG_RUN = 5000


def calls(algorithms, first_seed):
    for seed in itertools.count(first_seed):
        kinds = QUICK_KINDS if seed % SEEDS_A_SLOW_ROUND else QUICK_KINDS | SLOW_KINDS
        for kind, algorithm in itertools.product(kinds, algorithms):
            yield draw(kind, algorithm, seed)


def soak_parity(fits, first_seed):
    """Holds the two fronts against neuralnet in turn. Gives the number of fits that differed."""
    failures = steps = 0
    fronts, kernels = itertools.cycle(FRONTS), neuralnet_py.kernels()
    for call in itertools.islice(calls(ALGORITHMS, first_seed), fits):
        reference, front = Reference(call), next(fronts)
        kernel = kernels[call.seed // len(FRONTS) % len(kernels)]
        steps += reference.steps
        if differences := reference.check(front, control={"kernel": kernel}).differences:
            failures += 1
            print(f"{front}, {kernel}, {call}: {differences}", flush=True)
    print(f"{fits} fits of {steps} steps against neuralnet: {failures} differed", flush=True)
    return failures


def soak_bound(steps, first_seed):
    """Runs both passes on every step. Gives the number of fits that exceeded the bound."""
    failures = fits = checked = fallbacks = largest = 0
    kernels = neuralnet_py.kernels()
    for call in calls(FILTERED_ALGORITHMS, first_seed):
        if checked >= steps:
            break
        fits += 1
        kernel = kernels[call.seed % len(kernels)]
        longer = {"stepmax": LONG_RUN, "threshold": 1e-4} if call.kind in QUICK_KINDS else {}
        try:
            fit = python_fit(call, control={"pass": "check", "kernel": kernel}, **longer)
        except ArithmeticError as error:
            failures += 1
            checked += 1
            print(f"{kernel}, {call}, {longer}: {error}", flush=True)
            continue
        checked += sum(run.checked_steps for run in fit.runs)
        fallbacks += sum(run.fallbacks for run in fit.runs)
        largest = max(largest, *(run.bound_used for run in fit.runs))
    print(
        f"{checked} checked steps in {fits} fits on {', '.join(kernels)}: {failures} exceeded the "
        f"bound, {fallbacks / max(checked, 1):.2%} fell back, largest share of the bound used "
        f"{largest:.3f}"
    )
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fits", type=int, default=20_000, help="fits against neuralnet")
    parser.add_argument("--steps", type=float, default=1e7, help="steps in the checking mode")
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    options = parser.parse_args()
    started = time.monotonic()
    failures = soak_parity(options.fits, options.seed)
    with bridge.r_arithmetic():
        failures += soak_bound(options.steps, options.seed)
    print(f"{time.monotonic() - started:.0f} s")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
