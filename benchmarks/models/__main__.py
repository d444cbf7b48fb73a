"""How good a model cv.neuralnet() gives and how soon L-BFGS converges, as Markdown tables."""

import argparse
import warnings
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from ..workloads import standard
from .convergence import run_convergence
from .held_out import TITLES, run_group

SECTIONS = (*TITLES, "lbfgs")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.models", description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="all by default")
    parser.add_argument("--data", type=Path, help="the folder of PROBEN1's files")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        for section in options.sections or SECTIONS:
            if section == "lbfgs":
                run_convergence(standard(options.data))
            else:
                run_group(section)


if __name__ == "__main__":
    main()
