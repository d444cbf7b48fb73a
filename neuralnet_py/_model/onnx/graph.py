"""Building an ONNX graph by writing arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..._support.optional import extra

with extra("onnx"):
    from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

ML = "ai.onnx.ml"
_OPSETS = {"": 19, ML: 2}  # 19 is the first whose Equal takes text


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor of the graph. Calling it applies an operator, with itself as the first input."""

    graph: "Graph"
    name: str

    def __call__(self, operator: str, *others: "Operand", **attributes: Any) -> "Value":
        return self.graph.apply(operator, self, *others, **attributes)

    def __add__(self, other: "Operand") -> "Value":
        return self("Add", other)

    def __sub__(self, other: "Operand") -> "Value":
        return self("Sub", other)

    def __rsub__(self, other: float) -> "Value":
        return self.graph.apply("Sub", other, self)

    def __mul__(self, other: "Operand") -> "Value":
        return self("Mul", other)

    def __truediv__(self, other: "Operand") -> "Value":
        return self("Div", other)

    def __neg__(self) -> "Value":
        return self("Neg")

    def __lt__(self, other: "Operand") -> "Value":
        return self("Less", other)

    def __gt__(self, other: "Operand") -> "Value":
        return self("Greater", other)

    def equals(self, other: "Operand") -> "Value":
        return self("Equal", other)

    def where(self, yes: "Operand", no: "Operand") -> "Value":
        return self("Where", yes, no)

    def cast(self, dtype: DTypeLike) -> "Value":
        return self("Cast", to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def is_missing(self) -> "Value":
        return self("IsNaN")


Operand = Value | ArrayLike


class Graph:
    def __init__(self, reserved: Sequence[str]) -> None:
        """`reserved` are the users' names, which no name of ours may equal."""
        self._names = set(reserved)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._known: dict[object, Value] = {}  # what is asked for twice is computed once

    def _new(self, name: str) -> Value:
        while name in self._names:
            name += "_"
        self._names.add(name)
        return Value(self, name)

    def input(self, name: str, dtype: DTypeLike, *columns: int) -> Value:
        self._inputs.append(_described(name, dtype, columns))
        return Value(self, name)

    def output(self, name: str, value: Value, dtype: DTypeLike, *columns: int) -> None:
        name = self._new(name).name
        self._nodes.append(helper.make_node("Identity", [value.name], [name]))
        self._outputs.append(_described(name, dtype, columns))

    def value(self, operand: Operand) -> Value:
        if isinstance(operand, Value):
            return operand
        array = np.asarray(operand)
        key = array.dtype, array.shape, array.tobytes()
        if key not in self._known:
            value = self._known[key] = self._new(f"constant{len(self._constants)}")
            array = array.astype(object) if array.dtype.kind == "U" else array
            self._constants.append(numpy_helper.from_array(array, value.name))
        return self._known[key]

    def apply(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        inputs = tuple(self.value(operand).name for operand in operands)
        key = operator, inputs, repr(attributes)
        if key not in self._known:
            value = self._known[key] = self._new(f"{operator}{len(self._nodes)}")
            self._nodes.append(helper.make_node(operator, inputs, [value.name], **attributes))
        return self._known[key]

    def model(self, metadata: dict[str, str]) -> ModelProto:
        domains = {node.domain for node in self._nodes}
        model = helper.make_model_gen_version(
            helper.make_graph(
                self._nodes, "neuralnet", self._inputs, self._outputs, self._constants
            ),
            producer_name="neuralnet-py",
            opset_imports=[helper.make_opsetid(name, _OPSETS[name]) for name in sorted(domains)],
        )
        helper.set_model_props(model, metadata)
        return model


def _described(name: str, dtype: DTypeLike, columns: Sequence[int]) -> ValueInfoProto:
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, kind, ["rows", *columns])
