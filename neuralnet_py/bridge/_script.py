"""Runs an R script under each backend, and compares every neuralnet() call that it makes."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ._script_report import CallComparison, ScriptComparison, Verdict
from ._session import missing_package

_ERROR_LINES = 10
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class _Record:
    path: Path
    inputs: bytes  # a digest of the call's arguments and the random state before it


_Pair = tuple[_Record | None, _Record | None]  # None where that run never made the call


def compare_script(path: str | os.PathLike[str], arguments: Sequence[str] = ()) -> ScriptComparison:
    """Run `Rscript path arguments...` with the real neuralnet, then with neuralnetc in its place.

    The script runs twice in the current directory, so whatever it writes is written twice.
    """
    script = Path(path).absolute()
    if not script.is_file():
        raise FileNotFoundError(f"There is no script file at {os.fspath(path)!r}.")
    for package in ("neuralnet", "neuralnetc"):
        if _rscript(["-e", f"find.package('{package}')"]):
            raise missing_package(package)
    with tempfile.TemporaryDirectory() as folder:
        expected, neuralnet_failure = _run(script, arguments, "neuralnet", Path(folder))
        actual, our_failure = _run(script, arguments, "neuralnetc", Path(folder))
        pairs = list(_pair(expected, actual))
        found = _read_records(pairs, Path(folder, "pairs.json"))
    calls = tuple(_judge(*pair, facts) for pair, facts in zip(pairs, found, strict=True))
    return ScriptComparison(calls, neuralnet_failure, our_failure)


def _rscript(arguments: Sequence[str | Path], **settings: str) -> str | None:
    """Run the R that the rest of the bridge would embed. If it fails, give its last words."""
    home = os.environ.get("R_HOME")
    program = shutil.which("Rscript", path=Path(home, "bin") if home else None)
    if program is None:
        raise ImportError("The bridge needs R. Install it, and put it on the PATH or set R_HOME.")
    process = subprocess.run(
        [program, *arguments],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
        check=False,
    )
    if not process.returncode:
        return None
    last_lines = process.stderr.splitlines()[-_ERROR_LINES:]
    return "\n".join([*last_lines, f"(exit status {process.returncode})"])


def _run(
    script: Path, arguments: Sequence[str], backend: str, folder: Path
) -> tuple[list[_Record], str | None]:
    """Return the script's calls in order and, if it failed, the end of what it said."""
    records = folder / backend
    records.mkdir()
    failure = _rscript(
        [script, *arguments],
        R_PROFILE_USER=str(_HERE / "script-profile.R"),
        NEURALNET_PY_PROFILE=os.environ.get("R_PROFILE_USER", ""),
        NEURALNET_PY_BACKEND=backend,
        NEURALNET_PY_RECORDS=str(records),
    )
    return [
        _Record(path, hashlib.sha256(path.with_suffix(".inputs").read_bytes()).digest())
        for path in sorted(records.glob("*.rds"))
    ], failure


def _pair(expected: list[_Record], actual: list[_Record]) -> Iterator[_Pair]:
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


def _read_records(pairs: list[_Pair], exchange: Path) -> Any:
    paths = [[record and str(record.path) for record in pair] for pair in pairs]
    exchange.write_text(json.dumps(paths), encoding="utf-8")
    if failure := _rscript([_HERE / "script-calls.R", _HERE / "oracle.R", exchange]):
        raise OSError(f"R could not compare the calls:\n{failure}")
    return json.loads(exchange.read_text(encoding="utf-8", errors="replace"))


def _judge(expected: _Record | None, actual: _Record | None, found: Any) -> CallComparison:
    theirs, ours = found["neuralnet_failure"], found["our_failure"]
    verdict: Verdict = "different"
    if expected is None or actual is None:
        detail = f"only made under {'neuralnet' if expected else 'neuralnetc'}"
    elif theirs and ours:
        verdict, detail = "refused", f"both stopped: {ours}"
    elif not found["differences"]:
        verdict, detail = "identical", ""
    elif expected.inputs != actual.inputs:
        verdict, detail = "not comparable", "its arguments or random state differed between runs"
    elif theirs or ours:
        detail = f"only {'neuralnet' if theirs else 'neuralnetc'} stopped: {theirs or ours}"
    else:
        detail = "in " + ", ".join(found["differences"])
        if found["only_in_names"]:
            detail += " (names only: neuralnet mislabels classes that are not first seen in order)"
    seconds = found["neuralnet_seconds"], found["our_seconds"]
    return CallComparison(found["label"], verdict, detail, *seconds)
