"""From coded data and the user's options to a fit. Every way to train goes through here."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from types import SimpleNamespace as Options
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._design.coding import Coding, Response
from .._design.data import Data
from .._design.formula import design
from .._design.formula.rows import check_paired
from .._native.core import ACTIVATIONS, LOSSES, Flags, Floats
from .._native.functions import Function, check_activation, check_function
from .._native.network import Network
from .._native.random import generator
from .._native.settings import Settings
from .._native.starts import Layout
from .._native.trainer import Problem
from .._support import arguments
from .execution import Execution
from .fit import Fit, warn_of_endings


@dataclass(frozen=True, eq=False)
class CodedData:
    coding: Coding
    response_coding: Response
    inputs: Callable[[], Floats]  # made once the network's size has been checked
    targets: Floats
    case_weights: Floats | None = None
    given: Data | None = None  # with every row
    rows: NDArray[np.intp] | None = None  # the positions of those in use, unless all are
    formula: str | None = None
    index: Any = None

    @classmethod
    def from_formula(cls, formula: object, data: object, context: object, options: Options) -> Self:
        named = arguments.mapping("context", context)
        return cls._of(
            *design.from_formula(formula, data, named, options.na_action, options.sample_weight)
        )

    @classmethod
    def from_arrays(cls, X: object, y: object, options: Options) -> Self:
        return cls._of(*design.from_arrays(X, y, options.na_action, options.sample_weight))

    @classmethod
    def _of(cls, inputs: design.Inputs, targets: design.Targets) -> Self:
        coded = inputs.coding, targets.response, inputs.matrix, targets.matrix
        rows = inputs.weights, inputs.data, inputs.rows
        return cls(*coded, *rows, inputs.formula, inputs.index)

    def for_many_fits(self) -> Self:
        """Make the inputs now, and only once."""
        matrix = self.inputs()
        return replace(self, inputs=lambda: matrix)

    @property
    def rows_given(self) -> int:
        return len(self.targets) if self.given is None else int(self.given.rows)

    def in_use(self, name: str, value: object) -> NDArray[Any]:
        """From an argument's value for each row given, take those of the rows in use."""
        if self.given is not None and hasattr(value, "iloc"):
            check_paired(self.given, Data(name, value))
        values = arguments.rectangular(name, value)
        if values.shape != (self.rows_given,):
            raise ValueError(
                f"'{name}' must have a value for each of the {self.rows_given} rows, "
                f"but its shape is {values.shape}."
            )
        return values.copy() if self.rows is None else values[self.rows]


def fit_network(data: CodedData, options: Options) -> Fit:
    fit = fit_quietly(data, options)
    warn_of_endings(fit.runs)
    return fit


def fit_quietly(data: CodedData, options: Options) -> Fit:
    execution = Execution(**_fields_in(options, Execution))
    layout, problem = prepare(data, options)
    random = generator(options.seed)
    starts = layout.starts(options.startweights, random)
    if isinstance(options.validation, numbers.Real):
        share = arguments.number("validation", options.validation)
        held_out = problem.draw_held_out(share, random.standard_normal(1)[0])
        problem = replace(problem, held_out=held_out)
    elif options.validation is not None:
        problem = replace(problem, held_out=_held_out(data, options.validation))
    trainer = execution.trainer(problem)
    response = replace(data.response_coding, binary=trainer.has_binary_targets)
    if response.binary and response.kind is None and len(response.names) > 1:
        overlaps = bool((problem.response.sum(axis=1) != 1).any())
        response = replace(response, multilabel=response.multilabel or overlaps)
    return Fit(
        execution.run(trainer, starts),
        data.coding,
        response,
        options.algorithm,
        data.formula,
        data.index,
        trainer.problem,
        float(options.decay),
        bool(options.scale),
        weighted=trainer.problem.case_weights is not None,
    )


def prepare(data: CodedData, options: Options) -> tuple[Layout, Problem]:
    """Check the options that say what is minimised, and how."""
    settings = Settings(**_fields_in(options, Settings))
    functions = _functions(options)
    likelihood = arguments.flag("likelihood", options.likelihood)
    names = data.coding.names, data.response_coding.names
    layout = Layout(len(names[0]), options.hidden, len(names[1]), options.rep)
    fixed = layout.fix(options.exclude, options.constant_weights)
    network = Network(
        layout.sizes, *functions, fixed, None if fixed is None else layout.constants(fixed)
    )
    for units in set(layout.sizes[1:-1]):
        check_activation("act_fct", network.act_fct, units)
    output_argument = "act_fct" if options.output_act_fct is None else "output_act_fct"
    check_activation(output_argument, network.output_act_fct, layout.sizes[-1])
    matrices = data.inputs(), data.targets
    return layout, Problem(network, settings, *matrices, likelihood, names, data.case_weights)


def _fields_in(options: Options, record: Any) -> dict[str, Any]:
    return {field.name: getattr(options, field.name) for field in fields(record)}


def _functions(options: Options) -> tuple[Function, Function, Function]:
    hidden = check_function("act_fct", options.act_fct, ACTIVATIONS)
    is_linear = options.linear_output is None or arguments.flag(
        "linear_output", options.linear_output
    )
    output = "linear" if is_linear else hidden
    if options.output_act_fct is not None:
        output = check_function("output_act_fct", options.output_act_fct, ACTIVATIONS)
        if options.linear_output and output != "linear":
            raise ValueError(
                "linear_output=True contradicts 'output_act_fct'. Leave one of them out."
            )
    if options.err_fct is None:
        return hidden, output, "ce" if output == "softmax" else "sse"
    return hidden, output, check_function("err_fct", options.err_fct, LOSSES)


def _held_out(data: CodedData, validation: object) -> Flags:
    if arguments.rectangular("validation", validation).dtype != np.bool_:
        positions = arguments.vector("validation", validation)
        validation = flags = np.isin(np.arange(data.rows_given), positions)
        if flags.sum() != len(positions):
            raise ValueError(
                "'validation' must be a share of the rows, a mask of True and False, or distinct "
                f"positions from 0 to {data.rows_given - 1}."
            )
    return data.in_use("validation", validation)
