"""A graph as an ONNX model. Its metadata `plybreed` is JSON that describes inputs and outputs."""

import json
from collections.abc import Mapping
from typing import Any

from onnx import helper, numpy_helper

from plybreed.interop.export.graph import Graph, Port

OPSET, IR_VERSION = 18, 8  # the first with BitwiseAnd, and the oldest format that holds it


def onnx_bytes(graph: Graph, header: Mapping[str, Any]) -> bytes:
    body = helper.make_graph(
        [
            helper.make_node(it.operation, it.inputs, [it.output], **it.attributes)
            for it in graph.nodes
        ],
        header["brain"],
        _declared(graph.inputs),
        _declared(graph.outputs),
        [numpy_helper.from_array(array, name) for name, array in graph.constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(
        body, opset_imports=opsets, ir_version=IR_VERSION, producer_name="plybreed"
    )
    ports = {"inputs": _described(graph.inputs), "outputs": _described(graph.outputs)}
    helper.set_model_props(model, {"plybreed": json.dumps({**header, **ports, **graph.labels})})
    return model.SerializeToString()


def _declared(ports: Mapping[str, Port]) -> list[Any]:
    return [
        helper.make_tensor_value_info(name, it.type, ["batch", *it.shape], it.meaning)
        for name, it in ports.items()
    ]


def _described(ports: Mapping[str, Port]) -> dict[str, Any]:
    return {name: {"shape": it.shape, "meaning": it.meaning} for name, it in ports.items()}
