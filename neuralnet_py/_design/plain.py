"""A coding and a response as built-in values, under the keys of docs/model-file.md.

Two things that only a pickle can hold are added: the node "python", and the classes' "dtype".
"""

import functools
import math
from typing import Any

from .coding import Coding, Response
from .trees import Call, Column, Factor, Level, Number, PythonCall, PythonResult, Text, Tree

Plain = dict[str, Any]


def plain_float(value: float) -> float | str:
    """JSON has only finite numbers. `float` reads the others back."""
    return value if math.isfinite(value) else {math.inf: "Inf", -math.inf: "-Inf"}.get(value, "NaN")


def to_plain(coding: Coding, response: Response) -> Plain:
    @functools.cache  # the columns of one result share its call
    def python_call(call: PythonCall) -> Plain:
        return {
            "name": call.name,
            "function": call.function,
            "arguments": [argument(value) for value in call.arguments],
            "keywords": {key: argument(value) for key, value in call.keywords.items()},
            "witness": call.witness,
        }

    def argument(value: object) -> Plain:
        if isinstance(value, Factor):
            return factor(value)
        return node(value) if isinstance(value, Tree) else {"constant": value}

    def factor(factor: Factor) -> Plain:
        return {"value": node(factor.value), "levels": list(factor.levels)}

    def node(tree: Tree) -> Plain:
        match tree:
            case Column(name):
                return {"column": name}
            case Number(value):
                return {"number": plain_float(value)}
            case Text(text):
                return {"text": text}
            case Level(name, level):
                return {"factor": name, "level": level}
            case Call(function, arguments):
                return {"call": function, "args": [*map(node, arguments)]}
        return {"python": python_call(tree.call), "position": tree.position}

    classes = {
        "type": response.kind,
        "levels": list(response.levels),
        "ordered": response.ordered or bool(response.dtype and response.dtype.ordered),
        "dtype": response.dtype,
    }
    return {
        "columns": [
            {"name": name, "type": "datetime", "naive": True}
            if kind == "naive"
            else {"name": name, "type": kind}
            for name, kind in coding.columns.items()
        ],
        "factors": [{"name": name, **factor(value)} for name, value in coding.factors.items()],
        "inputs": [
            {"name": name, "value": node(tree)}
            for name, tree in zip(coding.names, coding.inputs, strict=True)
        ],
        "outputs": list(response.names),
        "classes": response.kind and classes,
        "binary": response.binary,
        "multilabel": response.multilabel,
    }


def from_plain(plain: Plain) -> tuple[Coding, Response]:
    calls: dict[int, PythonCall] = {}

    def python_call(call: Plain) -> PythonCall:
        if id(call) not in calls:
            arguments = tuple(map(argument, call["arguments"]))
            keywords = {key: argument(value) for key, value in call["keywords"].items()}
            calls[id(call)] = PythonCall(
                call["name"], call["function"], arguments, keywords, call.get("witness")
            )
        return calls[id(call)]

    def argument(entry: Plain) -> object:
        if "constant" in entry:
            return entry["constant"]
        return factor(entry) if "levels" in entry else node(entry)

    def factor(entry: Plain) -> Factor:
        return Factor(node(entry["value"]), tuple(entry["levels"]))

    def node(entry: Plain) -> Tree:
        if "column" in entry:
            return Column(entry["column"])
        if "number" in entry:
            return Number(float(entry["number"]))
        if "text" in entry:
            return Text(entry["text"])
        if "factor" in entry:
            return Level(entry["factor"], entry["level"])
        if "call" in entry:
            return Call(entry["call"], tuple(map(node, entry["args"])))
        return PythonResult(python_call(entry["python"]), entry["position"])

    coding = Coding(
        tuple(entry["name"] for entry in plain["inputs"]),
        tuple(node(entry["value"]) for entry in plain["inputs"]),
        {c["name"]: "naive" if c.get("naive") else c["type"] for c in plain["columns"]},
        {entry["name"]: factor(entry) for entry in plain["factors"]},
    )
    names, classes = tuple(plain["outputs"]), plain["classes"]
    if classes is None:
        binary, multilabel = plain.get("binary", False), plain.get("multilabel", False)
        return coding, Response(names, binary=binary, multilabel=multilabel)
    levels, ordered = tuple(classes["levels"]), classes.get("ordered", False)
    return coding, Response(names, classes["type"], levels, classes.get("dtype"), ordered=ordered)
