"""From the model file to a model. The core checks the document, and nothing in it is evaluated."""

import os

import numpy as np

from ..._design.plain import Plain, from_plain
from ..._native.document import parse
from ..._native.network import Network
from ..._native.starts import Layout
from ..._support.arguments import file_path
from ..model import Model
from ..run import Run
from ..search import Search


class ModelFileError(ValueError):
    """A model file is damaged, of a newer version, or no model file at all."""


def load(path: str | os.PathLike[str]) -> Model:
    content = file_path("path", path).read_bytes()
    try:
        document = parse(content)
    except ValueError as error:
        raise ModelFileError(f"{path} cannot be read as a model file: {error}.") from None
    return from_document(document)


def _upgrade(document: Plain) -> None:
    options = {"decay": 0.0, "scale": False, "weighted": False}
    document.update(in_neuralnet=True, multilabel=False, default_rep=None, cv=None, options=options)
    if document["classes"]:
        document["classes"]["ordered"] = False
    for entry in document["repetitions"]:
        entry.update(cause="none", validation_error=None, best_step=None)


def from_document(document: Plain) -> Model:
    if document["version"] == 1:
        _upgrade(document)
    if document["classes"]:
        document["classes"]["dtype"] = None  # a pickle's key, which the core has not checked
    coding, response = from_plain(document)
    layout = Layout(len(coding.names), document["hidden"], len(response.names), 1)
    network = Network(
        layout.sizes,
        document["activation"],
        document["output_activation"],
        document["error_function"],
        layout.fix(document["fixed"], None),
        in_neuralnet=document["in_neuralnet"],
    )
    options = document["options"]
    return Model(
        [_run(entry, network) for entry in document["repetitions"]],
        coding,
        response,
        document["algorithm"],
        document["formula"],
        decay=float(options["decay"]),
        scale=options["scale"],
        weighted=options["weighted"],
        default_rep=document["default_rep"],
        cv=document["cv"] and _search(document["cv"]),
    )


def _search(entry: Plain) -> Search:
    candidates = entry["candidates"]
    return Search(
        hidden=tuple(tuple(map(int, row["hidden"])) for row in candidates),
        decay=tuple(float(row["decay"]) for row in candidates),
        loss=tuple(float(row["loss"]) for row in candidates),
        standard_error=tuple(float(row["standard_error"]) for row in candidates),
        best=int(entry["best"]) - 1,
        measure=entry["measure"],
        constant_loss=float(entry["constant_loss"]),
        linear_loss=float(entry["linear_loss"]),
        folds=int(entry["folds"]),
    )


def _run(entry: Plain, network: Network) -> Run:
    return Run(
        network,
        outcome=entry["outcome"],
        steps=int(entry["steps"] or 0),
        error=float(entry["error"]),
        reached_threshold=float(entry["reached_threshold"]),
        flat_weights=np.array(entry["weights"], np.float64),
        flat_startweights=np.array(entry["startweights"], np.float64),
        aic=_optional(entry["aic"]),
        bic=_optional(entry["bic"]),
        cause=entry["cause"],
        validation_error=_optional(entry["validation_error"]),
        best_step=entry["best_step"] and int(entry["best_step"]),
    )


def _optional(number: float | str | None) -> float | None:
    return None if number is None else float(number)
