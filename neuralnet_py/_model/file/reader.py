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


class ModelFileError(ValueError):
    """A model file is damaged, of a newer version, or no model file at all."""


def load(path: str | os.PathLike[str]) -> Model:
    content = file_path("path", path).read_bytes()
    try:
        document = parse(content)
    except ValueError as error:
        raise ModelFileError(f"{path} cannot be read as a model file: {error}.") from None
    return from_document(document)


def from_document(document: Plain) -> Model:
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
    )
    runs = [_run(entry, network) for entry in document["repetitions"]]
    return Model(runs, coding, response, document["algorithm"], document["formula"])


def _run(entry: Plain, network: Network) -> Run:
    return Run(
        network,
        outcome=entry["outcome"],
        steps=int(entry["steps"]),
        error=float(entry["error"]),
        reached_threshold=float(entry["reached_threshold"]),
        flat_weights=np.array(entry["weights"], np.float64),
        flat_startweights=np.array(entry["startweights"], np.float64),
        aic=_optional(entry["aic"]),
        bic=_optional(entry["bic"]),
    )


def _optional(number: float | str | None) -> float | None:
    return None if number is None else float(number)
