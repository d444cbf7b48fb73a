"""Refusing a function that looks at other rows, which would mean something else on new data."""

import numpy as np

from ..._native.table import first_non_finite
from ..trees import PythonCall, PythonResult, nodes
from .compiler import Compiler, Variable


def check_rowwise(compiler: Compiler, variable: Variable) -> None:
    calls = (node.call for node in nodes(variable.trees) if isinstance(node, PythonResult))
    for call in dict.fromkeys(calls):
        refusal = (
            f"The predictor {call.name} cannot be computed from one row of 'data' alone. "
            "Make it a column of 'data'."
        )
        try:
            agrees = _agrees_on_single_rows(compiler, call)
        except Exception as error:  # whatever the user's function makes of one row
            raise ValueError(refusal) from error
        if not agrees:
            raise ValueError(refusal)


def _agrees_on_single_rows(compiler: Compiler, call: PythonCall) -> bool:
    whole = compiler.evaluator.python_result(call)
    if first_non_finite(whole):
        return True  # reported with its row, later
    # The extremes bring in a rare value, which evenly spaced rows would miss.
    extremes = whole[:, 0].argmin(), whole[:, 0].argmax()
    rows = [*np.linspace(0, len(whole) - 1, 4, dtype=int), *extremes]
    slack = 1e-6 * np.ptp(whole, axis=0)
    with np.errstate(all="ignore"):
        alone = np.vstack([compiler.on_row(row).python_result(call) for row in rows])
    return alone.shape[1:] == slack.shape and np.allclose(alone, whole[rows], atol=slack)
