"""A repetition's network as an ONNX graph in double precision."""

import json

import numpy as np

from .._native.core import Floats
from .._support import atomic
from .._support.optional import extra
from .model import Model
from .run import Run

with extra("onnx"):
    from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

_OPSET = 17
_OPERATORS = {"linear": "Identity", "logistic": "Sigmoid", "tanh": "Tanh", "relu": "Relu"}


def export(fit: Model, run: Run, path: object) -> ModelProto:
    network = run.network
    nodes: list[NodeProto] = []
    constants: dict[str, Floats] = {}
    source, last = "inputs", len(run.weights)
    for layer, matrix in enumerate(run.weights, 1):
        name = "output_act_fct" if layer == last else "act_fct"
        function = getattr(network, name)
        if not isinstance(function, str):
            raise ValueError(f"ONNX cannot hold a custom '{name}'.")
        constants |= {f"weights{layer}": matrix[1:], f"biases{layer}": matrix[0]}
        sums, target = f"sums{layer}", "outputs" if layer == last else f"units{layer}"
        nodes.append(
            helper.make_node("Gemm", [source, f"weights{layer}", f"biases{layer}"], [sums])
        )
        nodes += _activation(function, sums, target)
        source = target
    if any("one" in node.input for node in nodes):
        constants["one"] = np.array(1.0)
    graph = helper.make_graph(
        nodes,
        "neuralnet",
        [helper.make_tensor_value_info("inputs", TensorProto.DOUBLE, ["rows", network.sizes[0]])],
        [helper.make_tensor_value_info("outputs", TensorProto.DOUBLE, ["rows", network.sizes[-1]])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model_gen_version(
        graph, producer_name="neuralnet-py", opset_imports=[helper.make_opsetid("", _OPSET)]
    )
    names = {"input_names": fit.input_names, "output_names": fit.output_names}
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    if path is not None:
        atomic.write(path, model.SerializeToString())
    return model


def _activation(function: str, source: str, target: str) -> list[NodeProto]:
    if function in _OPERATORS:
        return [helper.make_node(_OPERATORS[function], [source], [target])]
    # onnxruntime has no Softplus for doubles. max(x, 0) + log(1 + exp(-|x|)) cannot overflow.
    nodes = [helper.make_node("Relu", [source], [f"{target}.Relu"])]
    for operator in ("Abs", "Neg", "Exp", "Add", "Log"):
        inputs = [source, "one"] if operator == "Add" else [source]
        source = f"{target}.{operator}"
        nodes.append(helper.make_node(operator, inputs, [source]))
    return [*nodes, helper.make_node("Add", [f"{target}.Relu", source], [target])]
