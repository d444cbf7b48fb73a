"""Times neuralnet and this project in one run, checking the bytes, and prints Markdown tables."""

import argparse
import os
import subprocess
import tempfile
import warnings
from pathlib import Path

from threadpoolctl import threadpool_info

from neuralnet_py import FitWarning, kernels

from . import workloads
from .around import run_around
from .columns import run_columns
from .contest import r
from .features import run_features
from .fits import (
    HARD_SHAPES,
    OTHER_SHAPES,
    SCENARIOS,
    compare_with_defaults,
    run_new_rules,
    run_scenario,
    summarise,
)
from .intervals import run_intervals
from .rivals import run_peers
from .scaling import run_scaling

SECTIONS = (
    *SCENARIOS,
    "new-rules",
    "shapes",
    "hard",
    "around",
    "features",
    "intervals",
    "scaling",
    "columns",
)
NEED_THE_DEFAULTS = {"rprop+", "tanh", "ce", "new-rules", "peers"}


def fma_peak() -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("fma_peak.c"), Path(folder, "peak")
        flags = ["-O2", "-march=native", "-ffp-contract=fast"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", program], check=True)
        return float(subprocess.check_output([program]))


def describe_machine(peak: float) -> None:
    libraries = [it for it in threadpool_info() if it["user_api"] == "blas"]
    blas = ", ".join(
        f"{it['internal_api']} {it['version']} ({it.get('architecture')})" for it in libraries
    )
    print(f"{r('describe_r')()[0]}; {blas or 'the reference BLAS'}.")
    print(f"{os.cpu_count()} cores; the {kernels()[0]} kernel; one core's peak is {peak} GFLOP/s.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", choices=[*SECTIONS, "peers"], help="all but peers by default"
    )
    parser.add_argument("--data", type=Path, help="the folder of PROBEN1's files")
    parser.add_argument("--only", nargs="+", metavar="WORKLOAD", help="time just these")
    parser.add_argument("--shapes-seed", type=int, default=20270102, help="draws the other shapes")
    options = parser.parse_args()
    sections = options.sections or SECTIONS
    warnings.simplefilter("ignore", FitWarning)

    def chosen(offered: list[workloads.Workload]) -> list[workloads.Workload]:
        return [it for it in offered if it.name in (options.only or [it.name])]

    standard = chosen(workloads.standard(options.data))
    peak = fma_peak()
    describe_machine(peak)
    if not options.data:
        print("Without --data, the four PROBEN1 workloads are left out.")

    results = {}
    if NEED_THE_DEFAULTS.intersection(sections):
        results[SCENARIOS["rprop+"].title] = run_scenario(SCENARIOS["rprop+"], standard, peak)
    defaults = results.get(SCENARIOS["rprop+"].title, {})
    for name, scenario in SCENARIOS.items():
        if name in sections and name != "rprop+":
            results[scenario.title] = run_scenario(scenario, standard, peak)
            if name in NEED_THE_DEFAULTS:
                compare_with_defaults(results[scenario.title], defaults)
    if "shapes" in sections:
        shapes = chosen(workloads.random_shapes(options.shapes_seed))
        results[OTHER_SHAPES.title] = run_scenario(OTHER_SHAPES, shapes, peak)
    if "hard" in sections:
        results[HARD_SHAPES.title] = run_scenario(
            HARD_SHAPES, chosen(workloads.hard_shapes()), peak
        )
    if len(results) > 1:
        summarise(results)
    if "new-rules" in sections:
        run_new_rules(standard, defaults)
    if "peers" in sections:
        run_peers(standard, defaults)
    if "around" in sections:
        run_around()
    if "features" in sections:
        run_features()
    if "intervals" in sections:
        run_intervals()
    if "scaling" in sections:
        run_scaling()
    if "columns" in sections:
        run_columns()


if __name__ == "__main__":
    main()
