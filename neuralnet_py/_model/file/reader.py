"""From the model file to a fit. Nothing in the file is trusted, and nothing is evaluated."""

import json
import os
from collections.abc import Mapping

from ..._design.coding import Coding, Response
from ..._design.data import Kind
from ..._design.trees import FUNCTIONS, Call, Column, Factor, Level, Number, Text, Tree, is_labels
from ..._native.core import ACTIVATIONS, LOSSES, OUTCOMES
from ..._native.network import Network
from ..._native.starts import Layout
from ..._support.arguments import file_path
from ..model import Model
from ..run import Run
from . import FORMAT, MAX_DEPTH, VERSION
from .fields import Field, ModelFileError


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model that `Fit.save` or R's `write_model` wrote.

    Raises:
        ModelFileError: The file is damaged, of a newer version, or no model file.
    """
    content = file_path("path", path).read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ModelFileError(f"{path} is damaged, or is no model file: {error}") from None
    return from_document(document)


def from_document(document: object) -> Model:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError(f"This is no model file: its 'format' is not {FORMAT!r}.")
    root = Field(document)
    if (version := root["version"].whole(1)) > VERSION:
        raise ModelFileError(
            f"The model file has version {version}, and this release reads up to {VERSION}. "
            "Upgrade neuralnet-py."
        )
    coding, response = _coding(root), _response(root)
    network = _network(root, len(coding.names), len(response.names))
    runs = [_run(item, network) for item in root["repetitions"].items(1)]
    algorithm, formula = (
        None if root[key].value is None else root[key].text() for key in ("algorithm", "formula")
    )
    return Model(runs, coding, response, algorithm, formula)


def _by_name(field: Field, least: int) -> dict[str, Field]:
    items = field.items(least)
    names = [item["name"].text() for item in items]
    field.distinct(names)
    return dict(zip(names, items, strict=True))


def _levels(field: Field) -> tuple[str, ...]:
    field.distinct(field.texts())
    return field.texts()


def _kind(column: Field) -> Kind:
    kind: Kind = column["type"].one_of(("number", "date", "datetime", "category"))
    is_naive = kind == "datetime" and "naive" in column and column["naive"].value is True
    return "naive" if is_naive else kind


def _coding(root: Field) -> Coding:
    columns = {name: _kind(item) for name, item in _by_name(root["columns"], 1).items()}
    factors = {
        name: Factor(_Trees(columns, {}).any(item["value"]), _levels(item["levels"]))
        for name, item in _by_name(root["factors"], 0).items()
    }
    trees, inputs = _Trees(columns, factors), root["inputs"].items(1)
    names = tuple(item["name"].text() for item in inputs)
    return Coding(names, tuple(trees.numeric(item["value"]) for item in inputs), columns, factors)


class _Trees:
    def __init__(self, columns: Mapping[str, Kind], factors: Mapping[str, Factor]) -> None:
        self._columns = columns
        self._levels = {name: set(factor.levels) for name, factor in factors.items()}

    def numeric(self, node: Field) -> Tree:
        tree = self.any(node)
        if is_labels(tree, self._columns):
            raise node.damaged("a tree that gives numbers")
        return tree

    def any(self, node: Field, depth: int = 1) -> Tree:
        if depth > MAX_DEPTH:
            raise node.damaged(f"at most {MAX_DEPTH} nodes deep")
        if "column" in node:
            return Column(node["column"].one_of(self._columns, "a name in 'columns'"))
        if "number" in node:
            return Number(node["number"].number())
        if "text" in node:
            return Text(node["text"].text())
        if "factor" in node:
            factor = node["factor"].one_of(self._levels, "a name in 'factors'")
            return Level(factor, node["level"].one_of(self._levels[factor], "one of its levels"))
        function = node["call"].text()
        arguments = tuple(self.any(item, depth + 1) for item in node["args"].items())
        if (function, len(arguments)) not in FUNCTIONS:
            raise node["call"].damaged(f"a listed function of {len(arguments)} argument(s)")
        labels = [is_labels(argument, self._columns) for argument in arguments]
        if any(labels) and not (all(labels) and function in ("==", "!=")):
            raise node["args"].damaged("numbers, or two labels to compare")
        return Call(function, arguments)


def _response(root: Field) -> Response:
    names, classes = root["outputs"].texts(), root["classes"]
    if classes.value is None:
        return Response(names, binary="binary" in root and root["binary"].value is True)
    kind, levels = classes["type"].one_of(("text", "number", "logical")), _levels(classes["levels"])
    if kind == "logical" and len(names) != 1:
        raise root["outputs"].damaged("one name, for a logical response")
    if kind != "logical" and not set(names) <= set(levels):
        raise root["outputs"].damaged("levels of 'classes'")
    response = Response(names, kind, levels)
    try:
        categories = set(response.categories)
    except ValueError:
        categories = set()
    if len(categories) != len(levels) or any(value != value for value in categories):
        raise classes["levels"].damaged(f"distinct values of the type {kind}")
    return response


def _network(root: Field, inputs: int, outputs: int) -> Network:
    hidden = [float(item.whole(1)) for item in root["hidden"].items()]
    fixed = [float(item.whole(1)) for item in root["fixed"].items()]
    try:
        layout = Layout(inputs, hidden, outputs, 1)
        flags = layout.fix(fixed, None)
    except ValueError as error:
        raise ModelFileError(f"The model file is damaged in 'hidden' or 'fixed': {error}") from None
    return Network(
        layout.sizes,
        root["activation"].one_of(ACTIVATIONS),
        root["output_activation"].one_of(ACTIVATIONS),
        root["error_function"].one_of(LOSSES),
        flags,
    )


def _run(item: Field, network: Network) -> Run:
    aic, bic = (None if item[key].value is None else item[key].number() for key in ("aic", "bic"))
    return Run(
        network,
        outcome=item["outcome"].one_of([name for name in OUTCOMES if name != "running"]),
        steps=item["steps"].whole(0),
        error=item["error"].number(),
        reached_threshold=item["reached_threshold"].number(),
        flat_weights=item["weights"].numbers(network.weight_count),
        flat_startweights=item["startweights"].numbers(network.weight_count),
        aic=aic,
        bic=bic,
    )
