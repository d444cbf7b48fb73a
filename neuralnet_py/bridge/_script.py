"""Runs an R script under each backend, and compares every neuralnet() call that it makes."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ._script_report import CallComparison, ScriptComparison, Verdict
from ._session import r_code, require_package, rinterface
from ._values import as_r, from_r_value

_ERROR_LINES = 10


@dataclass(frozen=True)
class _Record:
    path: Path
    inputs: bytes  # a digest of the call's arguments and the random state before it


def compare_script(path: str | os.PathLike[str], arguments: Sequence[str] = ()) -> ScriptComparison:
    """Run `Rscript path arguments...` with the real neuralnet, then with neuralnetc in its place.

    The script runs twice in the current directory, so whatever it writes is written twice.
    """
    script = Path(path).absolute()
    if not script.is_file():
        raise FileNotFoundError(f"There is no script file at {os.fspath(path)!r}.")
    require_package("neuralnet")
    require_package("neuralnetc")
    with tempfile.TemporaryDirectory() as folder:
        expected, neuralnet_failure = _run(script, arguments, "neuralnet", Path(folder))
        actual, our_failure = _run(script, arguments, "neuralnetc", Path(folder))
        calls = tuple(_compare_records(*pair) for pair in _pair(expected, actual))
    return ScriptComparison(calls, neuralnet_failure, our_failure)


def _run(
    script: Path, arguments: Sequence[str], backend: str, folder: Path
) -> tuple[list[_Record], str | None]:
    """Return the script's calls in order and, if it failed, the end of what it said."""
    records = folder / backend
    records.mkdir()
    settings = {
        "R_PROFILE_USER": str(Path(__file__).with_name("script-profile.R")),
        "NEURALNET_PY_PROFILE": os.environ.get("R_PROFILE_USER", ""),
        "NEURALNET_PY_BACKEND": backend,
        "NEURALNET_PY_RECORDS": str(records),
    }
    process = subprocess.run(
        [Path(rinterface().baseenv["R.home"]("bin")[0], "Rscript"), script, *arguments],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
        check=False,
    )
    failure = None
    if process.returncode:
        last_lines = process.stderr.splitlines()[-_ERROR_LINES:]
        failure = "\n".join([*last_lines, f"(exit status {process.returncode})"])
    return [
        _Record(path, hashlib.sha256(path.with_suffix(".inputs").read_bytes()).digest())
        for path in sorted(records.glob("*.rds"))
    ], failure


def _pair(
    expected: list[_Record], actual: list[_Record]
) -> Iterator[tuple[_Record | None, _Record | None]]:
    """Pair calls by their inputs, as parallel workers finish in any order; the rest by order."""
    waiting: dict[bytes, list[_Record]] = {}
    for record in reversed(actual):
        waiting.setdefault(record.inputs, []).append(record)
    twins = {record: same.pop() for record in expected if (same := waiting.get(record.inputs))}
    paired = set(twins.values())
    spare = (record for record in actual if record not in paired)
    for record in expected:
        yield record, twins.get(record) or next(spare, None)
    yield from zip_longest((), spare)


def _compare_records(expected: _Record | None, actual: _Record | None) -> CallComparison:
    paths = (as_r(record and str(record.path)) for record in (expected, actual))
    found = from_r_value(r_code()["compare_records"](*paths))
    theirs, ours = found["neuralnet_failure"], found["our_failure"]
    verdict: Verdict = "different"
    if expected is None or actual is None:
        detail = f"only made under {'neuralnet' if expected else 'neuralnetc'}"
    elif theirs and ours:
        verdict, detail = "refused", f"both stopped: {ours[0]}"
    elif not found["differences"]:
        verdict, detail = "identical", ""
    elif expected.inputs != actual.inputs:
        verdict, detail = "not comparable", "its arguments or random state differed between runs"
    elif theirs or ours:
        detail = f"only {'neuralnet' if theirs else 'neuralnetc'} stopped: {(theirs or ours)[0]}"
    else:
        detail = "in " + ", ".join(found["differences"])
        if found["only_in_names"].item():
            detail += " (names only: neuralnet mislabels classes that are not first seen in order)"
    seconds = found["neuralnet_seconds"].item(), found["our_seconds"].item()
    return CallComparison(found["label"][0], verdict, detail, *seconds)
