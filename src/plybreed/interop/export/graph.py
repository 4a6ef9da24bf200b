"""A computation over a batch, as a list of ONNX's operations that arithmetic on `Value` builds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

FLOAT, INT64, BOOL = 1, 7, 9  # ONNX's numbers for these types


class Node(NamedTuple):
    operation: str
    inputs: list[str]
    output: str
    attributes: dict[str, int]


class Port(NamedTuple):
    """An input or an output."""

    shape: tuple[int, ...]
    """After the batch's size."""
    meaning: str
    type: int = FLOAT


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.constants: dict[str, np.ndarray[Any, Any]] = {}
        self.inputs: dict[str, Port] = {}
        self.outputs: dict[str, Port] = {}
        self.labels: dict[str, Any] = {}
        """What a reader needs to fill the inputs, such as the planes' names."""

    def input(self, name: str, port: Port) -> Value:
        self.inputs[name] = port
        return Value(self, name)

    def output(self, name: str, value: Value, port: Port) -> None:
        self.outputs[name] = port
        self.nodes.append(Node("Identity", [value.reshape(*port.shape).name], name, {}))

    def constant(self, given: ArrayLike, kind: type = np.float32) -> Value:
        self.constants[name := f"constant_{len(self.constants)}"] = np.array(given, kind)
        return Value(self, name)

    def apply(self, operation: str, *operands: Operand, **attributes: int) -> Value:
        names = [(it if isinstance(it, Value) else self.constant(it)).name for it in operands]
        self.nodes.append(
            Node(operation, names, output := f"{operation}_{len(self.nodes)}", attributes)
        )
        return Value(self, output)

    def join(self, values: Sequence[Value]) -> Value:
        """Along their last axis."""
        return self.apply("Concat", *values, axis=-1)


class Value:
    """A tensor whose first axis is the batch. Plain numbers and arrays beside it are float32."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.graph, self.name = graph, name

    def then(self, operation: str, *others: Operand, **attributes: int) -> Value:
        return self.graph.apply(operation, self, *others, **attributes)

    def __add__(self, other: Operand) -> Value:
        return self.then("Add", other)

    def __sub__(self, other: Operand) -> Value:
        return self.then("Sub", other)

    def __mul__(self, other: Operand) -> Value:
        return self.then("Mul", other)

    def __truediv__(self, other: Operand) -> Value:
        return self.then("Div", other)

    def __matmul__(self, other: Operand) -> Value:
        return self.then("MatMul", other)

    def clip(self, low: float, high: float) -> Value:
        return self.then("Clip", low, high)

    def cast(self, kind: int) -> Value:
        return self.then("Cast", to=kind)

    def reshape(self, *shape: int) -> Value:
        """Each item of the batch."""
        return self.then("Reshape", self._whole([-1, *shape]))

    def take(self, indexes: ArrayLike, axis: int = 1) -> Value:
        return self.then("Gather", self._whole(indexes), axis=axis)

    def reduce(self, operation: str) -> Value:
        """Over the axis after the batch."""
        return self.then(f"Reduce{operation}", self._whole([1]), keepdims=0)

    def has_bits(self, masks: ArrayLike) -> Value:
        """1 or 0. It must be of int64."""
        return self.then("BitwiseAnd", self._whole(masks)).cast(BOOL).cast(FLOAT)

    def _whole(self, given: ArrayLike) -> Value:
        return self.graph.constant(given, np.int64)


Operand = Value | ArrayLike
