"""R and Python run the same calls, each in its own process with its own arithmetic.

A case in calls/*.json has a `formula`, and may have
    call       "neuralnet" by default, or "cv.neuralnet"
    data       a table of tables.json, whose columns are recycled to its `rows`
    arguments  by R's names; {"column": name} stands for that column's values, and null for none
    newdata    a table that both must code alike
    threads    numbers of threads, which must all give one result
and what to expect of both:
    inputs, outputs, outcomes    of the fit
    error, warning               a pattern that the message holds, in R's spelling
    r_only_warns                 true where neuralnet goes on, so that R makes the error a warning
Each file's `defaults` hold for all its cases.
"""

import base64
import json
import os
import re
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import neuralnet_py

HERE = Path(__file__).parent
TABLES = json.loads((HERE / "tables.json").read_text(encoding="utf-8"))
PYTHON_NAMES = {"weights": "sample_weight"}
# neuralnet's fits round as R's BLAS does, and Python's own loops as the reference BLAS does.
HAS_REFERENCE_BLAS = os.environ.get("NEURALNET_BLAS") == "netlib"
EXACT = ("covariate", "response", "coded")
TRAINED = ("figures", "weights", "search", "predictions")


def read_cases():
    for path in sorted((HERE / "calls").glob("*.json")):
        document = json.loads(path.read_text(encoding="utf-8"))
        defaults = {"call": "neuralnet", "data": "plain"} | document["defaults"]
        for case in document["cases"]:
            name = f"{path.stem}: {case.get('formula', '')} {case.get('arguments', '')}"
            arguments = defaults.get("arguments", {}) | case.get("arguments", {})
            arguments = {key: value for key, value in arguments.items() if value is not None}
            yield name, defaults | case | {"arguments": arguments}


def on_each_thread_count(case):
    counts = [{"threads": count} for count in case.get("threads", [])] or [{}]
    return [case | {"arguments": case["arguments"] | count} for count in counts]


NAMES, CASES = zip(*read_cases(), strict=True)


@pytest.fixture(scope="module")
def from_r(tmp_path_factory):
    """R's results for each case."""
    folder = tmp_path_factory.mktemp("conformance")
    calls, results = folder / "calls.json", folder / "results.json"
    calls.write_text(json.dumps([call for case in CASES for call in on_each_thread_count(case)]))
    command = ["Rscript", HERE / "run_cases.R", calls, HERE / "tables.json", results]
    subprocess.run(command, check=True)
    document = json.loads(results.read_text(encoding="utf-8"))
    each = iter(document)
    by_case = [[next(each) for _ in on_each_thread_count(case)] for case in CASES]
    for result in document:
        for key in result.keys() & {*EXACT, *TRAINED}:
            result[key] = as_bytes(np.frombuffer(base64.b64decode(result[key])))
    return by_case


def as_bytes(values):
    """Column by column, with one NaN for all."""
    values = np.ravel(values, "F")
    return np.where(np.isnan(values), np.nan, values).tobytes()


def table(name):
    def column(given):
        kind, values = (given["type"], given["values"]) if isinstance(given, dict) else ("", given)
        values = (values * TABLES[name]["rows"])[: TABLES[name]["rows"]]
        if kind == "factor":
            return pd.Categorical(values, given["levels"])
        return {"date": pd.to_datetime, "number": np.float64}.get(kind, list)(values)

    return pd.DataFrame({key: column(given) for key, given in TABLES[name]["columns"].items()})


def describe(fit, newdata):
    runs, search = fit.runs, getattr(fit, "cv", None)
    result = {
        "covariate": fit.covariate,
        "response": fit.response,
        "figures": [(run.steps, run.error, run.reached_threshold) for run in runs],
        "weights": np.concatenate([run.flat_weights for run in runs]),
        "search": [*search.decay, *search.loss, *search.standard_error] if search else [],
    }
    if fit.weights:
        result["predictions"] = fit.predict()
    if newdata:
        result["coded"] = fit.predict(table(newdata), all_units=True)[0]
    return {key: as_bytes(values) for key, values in result.items()} | {
        "inputs": fit.input_names,
        "outputs": fit.output_names,
        "outcomes": [run.outcome for run in runs],
    }


def run_in_python(case):
    data, arguments = table(case["data"]), {}
    for name, value in case["arguments"].items():
        is_column = isinstance(value, dict) and list(value) == ["column"]
        spelt = PYTHON_NAMES.get(name, name.replace(".", "_"))
        arguments[spelt] = data[value["column"]] if is_column else value
    train = getattr(neuralnet_py, case["call"].replace(".", "_"))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            fit = train(case["formula"], data, seed=1, **arguments)
        except (TypeError, ValueError) as error:
            return {"error": str(error)}
    return describe(fit, case.get("newdata")) | {"warnings": [str(w.message) for w in caught]}


def says(message, pattern):
    """A "." of the pattern also matches the "_" of Python's names."""
    for r_name, python_name in PYTHON_NAMES.items():
        message = message.replace(python_name, r_name)
    return re.search(pattern, message, re.IGNORECASE)


def check_expectations(case, result):
    if "error" in case:
        assert says(result.get("error", "(no error)"), case["error"]), result.get("error")
        return
    assert result.get("error") is None
    for key in case.keys() & {"inputs", "outputs", "outcomes"}:
        assert result[key] == case[key]
    if "warning" in case:
        assert says(" ".join(result["warnings"]), case["warning"]), result["warnings"]


@pytest.mark.parametrize("position", range(len(CASES)), ids=NAMES)
def test_a_call_gives_one_result(from_r, position):
    case, in_r = CASES[position], from_r[position]
    in_python = [run_in_python(call) for call in on_each_thread_count(case)]
    for results in in_r, in_python:
        assert all(result == results[0] for result in results), "the threads change the result"
    r, python = in_r[0], in_python[0]
    check_expectations(case, python)
    check_expectations({"warning": case["error"]} if case.get("r_only_warns") else case, r)
    if "error" in case:
        return
    compared = ["inputs", "outputs", *EXACT]
    if HAS_REFERENCE_BLAS or not r["in_neuralnet"]:
        compared += ["outcomes", *TRAINED]
        assert len(r["warnings"]) == len(python["warnings"]), (r["warnings"], python["warnings"])
    assert [key for key in compared if r.get(key) != python.get(key)] == []
