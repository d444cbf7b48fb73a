"""The `neuralnet-py` command."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path

from ._support.optional import extra
from .reproduce.proben1 import DataFileError

EXPERIMENTS = {
    "figure2": "Rprop cycles for ever where ARCprop terminates",
    "figure3": "neuralnet's GRprop stalls on a two-weight problem",
    "figure5": "Rprop beside ARCprop on four PROBEN1 problems",
    "shocking": "adaptive rates with and without shocks, on XOR and XOP",
}
CANNOT_RUN, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command is _reproduce and options.experiment == "figure5" and options.data is None:
        parser.error("figure5 needs --data DIR, the folder with PROBEN1's .dt files")
    try:
        return int(options.command(options))
    except (DataFileError, ImportError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return CANNOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="neuralnet-py", description="A fast training backend for R's neuralnet."
    )
    commands = parser.add_subparsers(required=True)

    summary = "run an R script under both backends, and compare every neuralnet() call"
    compare = commands.add_parser(
        "compare",
        help=summary,
        description=summary,
        epilog="exit status: 0 if all agree, 1 on a difference, 2 if nothing could be compared",
    )
    compare.add_argument("script", type=Path, metavar="SCRIPT.R")
    compare.add_argument("arguments", nargs=argparse.REMAINDER, help="passed to the script")
    compare.set_defaults(command=_compare)

    summary = "run an experiment of the papers, and print each claim beside what was measured"
    reproduce = commands.add_parser(
        "reproduce",
        help=summary,
        description=summary,
        epilog="\n".join(f"  {name:10}{topic}" for name, topic in EXPERIMENTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    reproduce.add_argument("experiment", choices=EXPERIMENTS)
    reproduce.add_argument(
        "--data", type=Path, metavar="DIR", help="the folder with PROBEN1's .dt files, for figure5"
    )
    reproduce.add_argument(
        "--out",
        type=Path,
        default="reproductions",
        metavar="DIR",
        help="the folder for pictures and CSV files (default: %(default)s)",
    )
    reproduce.set_defaults(command=_reproduce)
    return parser


def _compare(options: argparse.Namespace) -> int:
    from .bridge import compare_script

    report = compare_script(options.script, options.arguments)
    print(report)
    return report.status


def _reproduce(options: argparse.Namespace) -> int:
    with extra("reproduce"):
        experiment = importlib.import_module(f".reproduce.{options.experiment}", __package__)
    options.out.mkdir(parents=True, exist_ok=True)
    report = experiment.run(options.data) if options.experiment == "figure5" else experiment.run()
    paths = report.save(options.out)
    print(report, end="\n\n")
    for path in paths:
        print(f"Wrote {path}")
    return 0
