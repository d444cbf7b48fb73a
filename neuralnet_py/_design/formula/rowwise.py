"""Refusing a function that looks at other rows, which would mean something else on new data."""

import contextlib

import numpy as np

from ..._native.core import Floats
from ..data import Flags
from ..labels import Codes
from ..trees import Evaluator, PythonCall, PythonResult, columns_read, nodes
from .compiler import Variable


def check_rowwise(evaluator: Evaluator, variable: Variable) -> None:
    calls = (node.call for node in nodes(variable.trees) if isinstance(node, PythonResult))
    for call in dict.fromkeys(calls):
        refusal = (
            f"The predictor {call.name} cannot be computed from one row of 'data' alone. "
            "Make it a column of 'data'."
        )
        names = list(dict.fromkeys(columns_read([PythonResult(call, 0)])))
        whole = evaluator.python_result(call)
        rows = _telling_rows(whole[:, 0], [evaluator.columns[name].gaps() for name in names])
        sample = evaluator.on(rows, names)
        try:
            agrees = _agrees_alone(sample, call, whole[rows])
        except Exception as error:  # whatever the user's function makes of one row
            raise ValueError(refusal) from error
        # New data may have gaps where the training data has none. A function may refuse them.
        for name in names:
            gapped = sample.on(np.array([0, *range(len(rows))]), names)
            gapped.columns[name].clear(0)
            with contextlib.suppress(Exception):
                agrees = agrees and _agrees_alone(gapped, call, gapped.python_result(call)[:1])
        if not agrees:
            raise ValueError(refusal)
        if callable(call.function):
            call.witness = *sample.python_arguments(call), sample.python_result(call)


def _telling_rows(result: Floats, gaps: list[Flags]) -> Codes:
    """Extremes and gaps bring in rare cases, which evenly spaced rows would miss."""
    values = np.nan_to_num(result)
    rows = [values.argmin(), values.argmax(), *(gap.argmax() for gap in gaps)]
    return np.unique([*np.linspace(0, len(result) - 1, 4, dtype=int), *rows])


def _agrees_alone(sample: Evaluator, call: PythonCall, expected: Floats) -> bool:
    slack = 1e-6 * np.ptp(np.nan_to_num(expected, posinf=0, neginf=0), axis=0)
    rows = (sample.on(np.array([row]), sample.columns) for row in range(len(expected)))
    alone = np.vstack([row.python_result(call) for row in rows])
    return alone.shape == expected.shape and np.allclose(
        alone, expected, atol=slack, equal_nan=True
    )
