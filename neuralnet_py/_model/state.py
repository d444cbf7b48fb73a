"""What a pickle holds: a version, and plain values that name none of our private classes."""

import dataclasses
from typing import Any

from .._native.network import Network
from .._native.settings import Settings
from .._native.trainer import Problem

Plain = dict[str, Any]

# Raise it when a key is removed or changes its meaning. A new key needs only a default.
VERSION = 1


def fields(record: Any) -> Plain:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def pack(network: Network, problem: Problem | None, **rest: object) -> Plain:
    data = problem and fields(problem) | {"network": None, "settings": fields(problem.settings)}
    return {"version": VERSION, "network": fields(network), "problem": data, **rest}


def unpack(plain: Plain) -> tuple[Network, Problem | None]:
    if plain["version"] > VERSION:
        raise ValueError("This fit was pickled by a later release. Upgrade neuralnet-py.")
    network, data = Network(**plain["network"]), plain["problem"]
    if data is None:
        return network, None
    return network, Problem(**data | {"network": network, "settings": Settings(**data["settings"])})
