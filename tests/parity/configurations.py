"""Seeded random calls of neuralnet(), with the kinds that are hard to match among them.

Calls stay clear of the few inputs on which we differ from neuralnet on purpose.
"""

import itertools
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

ALGORITHMS = ("rprop+", "rprop-", "sag", "slr", "backprop")
FILTERED_ALGORITHMS = ("rprop+", "rprop-")


@dataclass
class Call:
    kind: str
    seed: int
    inputs: np.ndarray
    targets: np.ndarray
    arguments: dict = field(default_factory=dict)
    labelled: bool = False  # the targets are one categorical column

    def __str__(self):
        shown = {name: value for name, value in self.arguments.items() if name != "startweights"}
        shapes = f"{self.inputs.shape} -> {self.targets.shape}"
        return f"draw({self.kind!r}, {self.arguments['algorithm']!r}, {self.seed}) {shapes} {shown}"

    @property
    def sizes(self):
        hidden = [units for units in self.arguments["hidden"] if units]
        return [self.inputs.shape[1], *hidden, self.targets.shape[1]]

    @property
    def weight_count(self):
        return sum((inputs + 1) * units for inputs, units in itertools.pairwise(self.sizes))

    @property
    def formula(self):
        responses = ["label"] if self.labelled else _named("y", self.targets)
        return f"{' + '.join(responses)} ~ {' + '.join(_named('x', self.inputs))}"

    def frame(self):
        columns = _named("x", self.inputs)
        if self.labelled:
            columns["label"] = np.array(list("abcdef"))[self.targets.argmax(axis=1)]
        else:
            columns |= _named("y", self.targets)
        return pd.DataFrame(columns)


def _named(prefix, matrix):
    return {f"{prefix}{i + 1}": column for i, column in enumerate(matrix.T)}


def _pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def _ordinary(rng, rows=None, inputs=None, hidden=None, outputs=None, binary=None):
    rows = rows or int(rng.integers(2, 90))
    inputs = inputs or int(rng.integers(1, 8))
    outputs = outputs or _pick(rng, 1, 1, 1, 2, 3, 5)
    depth = _pick(rng, 0, 1, 1, 1, 2, 2, 3)
    hidden = hidden or tuple(int(units) for units in rng.integers(1, 10, depth)) or (0,)
    binary = rng.random() < 0.5 if binary is None else binary
    x = rng.normal(size=(rows, inputs)) if rng.random() < 0.5 else rng.random((rows, inputs))
    signal = np.sin(x @ rng.normal(size=(inputs, outputs))) + rng.normal(0, 0.1, (rows, outputs))
    # The product above rounds by the BLAS; a seed must give one data set on any of them.
    y = (signal > 0).astype(float) if binary else np.round(0.5 + 0.3 * signal, 6)
    arguments = {
        "hidden": hidden,
        "act_fct": _pick(rng, "logistic", "logistic", "tanh"),
        "linear_output": bool(rng.random() < (0.2 if binary else 0.7)),
        "threshold": _pick(rng, 0.01, 0.01, 0.05, 0.2, 0.5) * max(1, rows / 50),
        "stepmax": int(rng.integers(20, 200)),
        "rep": _pick(rng, 1, 1, 1, 1, 2, 3),
        "likelihood": bool(rng.random() < 0.2),
    }
    is_probability = arguments["act_fct"] == "logistic" and not arguments["linear_output"]
    if binary and is_probability and rng.random() < 0.6:
        arguments["err_fct"] = "ce"
    if rng.random() < 0.15:
        arguments["learningrate_factor"] = {
            "minus": rng.uniform(0.2, 0.9),
            "plus": rng.uniform(1.05, 2),
        }
    return Call("", 0, x, y, arguments)


def _with(call, **arguments):
    call.arguments |= arguments
    return call


def _starting_at(call, draw):
    return _with(call, startweights=draw(call.weight_count * call.arguments["rep"]))


def _one_row(rng):
    return _ordinary(rng, rows=1)


def _one_input(rng):
    return _ordinary(rng, inputs=1)


def _one_unit(rng):
    return _ordinary(rng, hidden=_pick(rng, (1,), (1, 1), (3, 1), (1, 4)), outputs=1)


def _ragged_rows(rng):
    return _ordinary(rng, rows=_pick(rng, 4, 8, 16, 32, 64, 128, 256, 512) + _pick(rng, -1, 1, 3))


def _wide(rng):
    hidden = _pick(rng, (17,), (33,), (12, 9), (2,))
    return _ordinary(rng, inputs=int(rng.integers(9, 40)), hidden=hidden)


def _saturating(rng):
    call = _ordinary(rng, hidden=_pick(rng, (2,), (4,), (5, 3)))
    call.inputs *= 10.0 ** rng.integers(2, 5, call.inputs.shape[1])
    return call


def _tiny_inputs(rng):
    """Pre-activations near 0, where R 4.6's exp rounds differently."""
    call = _ordinary(rng)
    call.inputs *= 10.0 ** _pick(rng, -8, -9, -160, -300)
    return _starting_at(call, lambda count: rng.normal(0, 1e-8, count))


def _equal_starts(rng):
    value = _pick(rng, 0.0, 0.0, 1.0, 0.5, -0.1)
    return _starting_at(_ordinary(rng), lambda count: np.full(count, value))


def _symmetric(rng):
    """XOR and parity, whose gradients cancel exactly."""
    bits = _pick(rng, 2, 2, 3, 4)
    call = _ordinary(rng, rows=2**bits, inputs=bits, outputs=1, binary=True)
    corners = np.array(list(itertools.product((0.0, 1.0), repeat=bits)))
    call.inputs = _pick(rng, corners, 2 * corners - 1)
    call.targets = corners.sum(axis=1, keepdims=True) % 2
    if rng.random() < 0.6:
        _starting_at(call, lambda count: rng.integers(-1, 2, count) * 0.5)
    return call


def _repeated_columns(rng):
    call = _ordinary(rng, inputs=5)
    call.inputs[:, 1], call.inputs[:, 2], call.inputs[:, 3] = call.inputs[:, 0], 0, 1
    return call


def _repeated_rows(rng):
    call = _ordinary(rng, rows=int(rng.integers(40, 200)))
    rows = rng.integers(rng.integers(1, 30), size=len(call.inputs))
    call.inputs, call.targets = call.inputs[rows], call.targets[rows]
    return call


def _noise_threshold(rng):
    """A problem easy enough for the gradient to fall to rounding noise."""
    call = _ordinary(rng, rows=int(rng.integers(3, 12)), inputs=1, hidden=(0,), binary=False)
    call.inputs = rng.normal(size=call.inputs.shape)
    return _with(
        call,
        threshold=_pick(rng, 1e-13, 1e-14, 1e-15, 2e-16, 0.0),
        learningrate_limit={"min": 1e-18, "max": 1.0},
        stepmax=300,
        rep=1,
    )


def _wide_limits(rng):
    return _with(_ordinary(rng), learningrate_limit={"min": 1e-6, "max": 50.0})


def _narrow_limits(rng):
    """Limits that leave out the first rate, 0.1."""
    limits = _pick(rng, {"min": 1e-4, "max": 0.01}, {"min": 0.2, "max": 0.5})
    return _with(_ordinary(rng), learningrate_limit=limits)


def _last_step(rng):
    """Converges soon; the checks then set stepmax to the step at which neuralnet did."""
    return _with(_ordinary(rng, rows=12), threshold=0.3, stepmax=300, rep=1)


def _excluded(rng):
    call = _ordinary(rng, inputs=int(rng.integers(2, 6)))
    count = int(rng.integers(1, min(6, call.weight_count)))
    positions = rng.permutation(call.weight_count)[:count]
    exclude = positions + 1
    if rng.random() < 0.4:
        triples = [
            (layer + 1, source + 1, unit + 1)
            for layer, (inputs, units) in enumerate(itertools.pairwise(call.sizes))
            for unit in range(units)
            for source in range(inputs + 1)
        ]
        exclude = np.array(triples)[np.sort(positions)]
    if rng.random() < 0.5:
        constants = np.round(rng.normal(size=rng.integers(1, count + 1)))
        _with(call, constant_weights=constants + 0.0, likelihood=False)
    return _with(call, exclude=exclude)


def _labelled(rng):
    classes = int(rng.integers(2, 5))
    call = _ordinary(rng, rows=int(rng.integers(8, 90)), outputs=classes, binary=True)
    ranks = call.inputs[:, 0].argsort().argsort()
    labels = np.concatenate([np.arange(classes), (ranks * classes // len(ranks))[classes:]])
    call.targets, call.labelled = np.eye(classes)[labels], True
    return call


def _underflow(rng):
    """Every target is 0, so the outputs and gradients fall through the subnormal numbers."""
    call = _ordinary(rng, rows=int(rng.integers(1, 20)), hidden=_pick(rng, (0,), (2,), (3, 2)))
    call.targets[:] = 0
    return _with(
        call,
        act_fct="logistic",
        err_fct=_pick(rng, "sse", "ce"),
        linear_output=False,
        learningrate_limit={"min": 1e-10, "max": _pick(rng, 1.0, 2.0, 5.0)},
        threshold=_pick(rng, 0.0, 1e-200, 1e-305, 1e-315),
        stepmax=250,
        rep=1,
    )


def _huge(rng):
    """Large targets and start weights, and products of gradients that overflow."""
    call = _ordinary(rng, binary=False)
    call.targets *= 10.0 ** _pick(rng, 3, 8, 17, 160)
    return _starting_at(call, lambda count: rng.normal(0, _pick(rng, 1, 30, 1000), count))


def _many_rows(rng):
    call = _ordinary(rng, rows=int(rng.integers(6000, 12000)), inputs=12, hidden=(8, 4))
    return _with(call, stepmax=40, rep=1, threshold=_pick(rng, 0.01, 20.0))


def _pixels(rng):
    """Many inputs, half of them 0, into units that saturate."""
    hidden = _pick(rng, (6,), (24, 16))
    call = _ordinary(rng, rows=int(rng.integers(100, 600)), inputs=400, hidden=hidden, binary=True)
    shape = call.inputs.shape
    call.inputs = rng.integers(256, size=shape) * rng.integers(2, size=shape) / _pick(rng, 1, 255)
    return _with(call, stepmax=40, rep=1)


def _sparse(rng):
    call = _ordinary(
        rng, rows=int(rng.integers(50, 400)), inputs=200, hidden=_pick(rng, (5,), (20,))
    )
    call.inputs *= rng.random(call.inputs.shape) < 0.02
    return _with(call, stepmax=100, rep=1)


def _rare_inputs(rng):
    """Half of the inputs are 0 in nearly all rows, as the dummies of rare levels are."""
    rows = int(rng.integers(600, 3000))
    call = _ordinary(rng, rows=rows, inputs=24, hidden=_pick(rng, (5,), (8, 3)))
    call.inputs[:, ::2] *= _pick(rng, 1, 300) * (rng.random((rows, 12)) < 0.02)
    return _with(call, stepmax=100, rep=1)


def _wide_layers(rng):
    hidden = tuple(int(units) for units in rng.integers(16, 50, _pick(rng, 2, 3)))
    return _with(_ordinary(rng, hidden=hidden), rep=1)


def _deep(rng):
    hidden = tuple(int(units) for units in rng.integers(2, 12, rng.integers(5, 11)))
    return _with(_ordinary(rng, hidden=hidden), rep=1)


def _many_repetitions(rng):
    call = _ordinary(rng, rows=int(rng.integers(200, 400)), inputs=6, hidden=(6,))
    return _with(call, stepmax=150, rep=12, threshold=0.5)


def _long(rng):
    """Separable classes and no reachable threshold: the outputs saturate."""
    call = _ordinary(rng, rows=int(rng.integers(5, 40)), hidden=(3,), outputs=1, binary=True)
    call.targets = (call.inputs[:, :1] > np.median(call.inputs[:, 0])).astype(float)
    return _with(
        call,
        act_fct="logistic",
        linear_output=False,
        learningrate_limit={"min": 1e-10, "max": _pick(rng, 0.1, 0.3, 1.0)},
        threshold=0.0,
        stepmax=3000,
        rep=1,
    )


QUICK_KINDS = {
    "ordinary": _ordinary,
    "one row": _one_row,
    "one input": _one_input,
    "one unit": _one_unit,
    "ragged rows": _ragged_rows,
    "wide": _wide,
    "saturating": _saturating,
    "tiny inputs": _tiny_inputs,
    "equal starts": _equal_starts,
    "symmetric": _symmetric,
    "repeated columns": _repeated_columns,
    "repeated rows": _repeated_rows,
    "noise threshold": _noise_threshold,
    "wide limits": _wide_limits,
    "narrow limits": _narrow_limits,
    "last step": _last_step,
    "excluded": _excluded,
    "labelled": _labelled,
    "underflow": _underflow,
    "huge": _huge,
}
SLOW_KINDS = {
    "many rows": _many_rows,
    "many repetitions": _many_repetitions,
    "long": _long,
    "pixels": _pixels,
    "sparse": _sparse,
    "rare inputs": _rare_inputs,
    "wide layers": _wide_layers,
    "deep": _deep,
}
KINDS = QUICK_KINDS | SLOW_KINDS


def draw(kind, algorithm, seed):
    """The same three arguments give the same call, so a failure's message reproduces it."""
    rng = np.random.default_rng([seed, *kind.encode(), *algorithm.encode()])
    call = KINDS[kind](rng)
    call.kind, call.seed = kind, seed
    if algorithm == "backprop":
        _with(call, learningrate=_pick(rng, 0.05, 0.2, 0.5) / len(call.inputs))
    return _with(call, algorithm=algorithm)
