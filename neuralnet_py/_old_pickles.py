"""Opens the pickles of version 0.1, which name private modules that have since moved."""

import sys
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from ._design import coding, trees
from ._model.run import Run
from ._native.network import Network
from ._native.settings import Option, Settings
from ._native.trainer import Problem
from ._training.fit import Fit
from ._training.minimize import OptimizeResult

_TRACE_COLUMNS = "step error reached_threshold slope rejections shocks clamped_pivots"


class _OldRun:
    def __setstate__(self, old: dict[str, Any]) -> None:
        stalled, saturated, names = old.pop("stalled"), old.pop("saturated"), old.pop("_names")
        old["cause"] = "stalled" if stalled else "saturated-inputs" if saturated else "none"
        if old["_trace"] is not None:
            old["_trace_columns"] = (*_TRACE_COLUMNS.split(), *old["network"].weight_names(*names))
        _become(self, Run(**old))


class _OldFit:
    def __setstate__(self, old: dict[str, Any]) -> None:
        problem, response = old["_job"], old["_response"]
        if problem is not None:
            response = replace(response, binary=bool(np.isin(problem.response, (0, 1)).all()))
        network, start = old["runs"][0].network, old["runs"][0].flat_startweights
        if problem is not None and network.fixed is not None:
            network = replace(network, constants=start[network.fixed])
            problem = replace(problem, network=network)
        runs = [replace(run, network=network, _problem=problem) for run in old["runs"]]
        rest = old["algorithm"], old["formula"], old["index"], problem
        _become(self, Fit(runs, old["_coding"], response, *rest))


def _become(stand_in: object, current: object) -> None:
    vars(stand_in).update(vars(current))
    stand_in.__class__ = type(current)


for _name, _classes in {
    "_coding": vars(coding),
    "_fit": {"Fit": _OldFit},
    "_job": {"Job": Problem},
    "_minimize": {"OptimizeResult": OptimizeResult},
    "_network": {"Network": Network},
    "_run": {"Run": _OldRun},
    "_settings": {"Option": Option, "Settings": Settings},
    "_trees": vars(trees),
}.items():
    _module = sys.modules[f"neuralnet_py.{_name}"] = ModuleType(f"neuralnet_py.{_name}")
    vars(_module).update({name: item for name, item in _classes.items() if isinstance(item, type)})
