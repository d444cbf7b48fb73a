"""The `neuralnet-py` command."""

import argparse
import importlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ._native.core import VERSION
from ._support.optional import extra
from .reproduce.proben1 import DataFileError

# Each experiment's topic, and the options that it takes.
EXPERIMENTS = {
    "figure2": ("Rprop cycles for ever where ARCprop terminates", ()),
    "figure3": ("neuralnet's GRprop stalls on a two-weight problem", ("seed", "starts")),
    "figure5": ("Rprop beside ARCprop on four PROBEN1 problems", ("data", "seed", "starts")),
    "shocking": ("adaptive rates with and without shocks, on XOR and XOP", ("seed", "starts")),
}
FEWEST_STARTS, MOST_STARTS = 20, 1_000_000  # the verdicts' intervals are wrong for fewer
CANNOT_RUN, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        return int(options.command(options))
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except (DataFileError, ImportError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return CANNOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="neuralnet-py", description="A fast training backend for R's neuralnet."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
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
        epilog="\n".join(f"  {name:10}{topic}" for name, (topic, _) in EXPERIMENTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    reproduce.add_argument("experiment", choices=[*EXPERIMENTS, "all"])
    reproduce.add_argument(
        "--data", type=Path, metavar="DIR", help="the folder with PROBEN1's .dt files, for figure5"
    )
    reproduce.add_argument(
        "--seed", type=_whole(0, 2**31 - 1), metavar="N", help="of the random starts (default: 1)"
    )
    reproduce.add_argument(
        "--starts",
        type=_whole(FEWEST_STARTS, MOST_STARTS),
        metavar="N",
        help="how many (default: 10000 for figure3, 1000 for figure5 and XOR, and 50 for XOP)",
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


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return read


def _compare(options: argparse.Namespace) -> int:
    from .bridge import compare_script

    report = compare_script(options.script, options.arguments)
    print(report)
    return report.status


def _reproduce(options: argparse.Namespace) -> int:
    names = list(EXPERIMENTS) if options.experiment == "all" else [options.experiment]
    values = {key: getattr(options, key) for key in ("data", "seed", "starts")}
    given = {key: value for key, value in values.items() if value is not None}
    if "figure5" in names and "data" not in given:
        message = "figure5 needs --data DIR, the folder with PROBEN1's .dt files"
        raise argparse.ArgumentError(None, message)
    for key in given:
        if not any(key in EXPERIMENTS[name][1] for name in names):
            raise argparse.ArgumentError(None, f"{options.experiment} takes no --{key}")
    options.out.mkdir(parents=True, exist_ok=True)
    for name in names:
        with extra("reproduce"):
            experiment = importlib.import_module(f".reproduce.{name}", __package__)
        report = experiment.run(**{key: given[key] for key in EXPERIMENTS[name][1] if key in given})
        paths = report.save(options.out)
        print(f"==== {name} ====", report, sep="\n\n", end="\n\n")
        print(*(f"Wrote {path}" for path in paths), sep="\n", end="\n\n", flush=True)
    return 0
