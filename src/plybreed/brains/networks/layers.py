"""Dense layers with one output, and the kernels that both networks share.

A layer is a matrix: its biases, and then a row for each input. Kernels see the layers end to end,
with zeros that widen each row to whole lanes. A network keeps its first layer's sums itself, with
`add_input`, because its inputs are sparse and similar positions share most of them.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from plybreed.errors import InputError
from plybreed.native import Floats, Singles, WordGrid, inline_kernel, unsigned
from plybreed.native.lanes import (
    LANES,
    Lanes,
    aligned_singles,
    clamp_lanes,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
)

Matrix = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Block = tuple[Lanes, Lanes, Lanes]

ACTIVATIONS = ("relu", "sigmoid", "tanh")
RELU, SIGMOID, TANH = range(3)
MAX_LAYERS, MAX_WIDTH, MAX_WEIGHTS = 16, 4096, 4_000_000
MAX_WEIGHT, MAX_SIGNAL = 1e6, 1e20  # together they keep every sum finite
BLOCK = 3 * LANES
CHAINS = 4  # sums in flight at once: each must wait for its last step

# tanh is Lambert's continued fraction, cut at nine terms. It is within 1e-5, and reaches 1 here.
TANH_REACH = 6.29
TANH_ABOVE = (1.0, 990.0, 135135.0, 4729725.0, 34459425.0)
TANH_BELOW = (45.0, 13860.0, 945945.0, 16216200.0, 34459425.0)

START, INPUTS, WIDTH = range(3)  # of a layer, in a stack's `layout`


class Stack(NamedTuple):
    """One seat's copy of a network."""

    layout: WordGrid
    activation: int
    weights: Singles
    signals: Singles
    """The inputs of the layer being worked out."""
    sums: Singles


def layer_shapes(inputs: int, hidden: Sequence[int]) -> list[tuple[int, int]]:
    """Raises InputError for a network past the limits."""
    if len(hidden) > MAX_LAYERS or not all(
        type(it) is int and 1 <= it <= MAX_WIDTH for it in hidden
    ):
        raise InputError(
            f"A network has up to {MAX_LAYERS} hidden layers, each of 1 to {MAX_WIDTH:,} units."
        )
    shapes = [(1 + before, after) for before, after in pairwise([inputs, *hidden, 1])]
    if (size := sum(rows * width for rows, width in shapes)) > MAX_WEIGHTS:
        raise InputError(f"A network has up to {MAX_WEIGHTS:,} weights, and this one has {size:,}.")
    return shapes


def name_layers(layers: Sequence[Matrix]) -> dict[str, Matrix]:
    return {f"layer_{number}": layer for number, layer in enumerate(layers, 1)}


def read_layers(fields: Mapping[str, Any], shapes: Sequence[tuple[int, int]]) -> list[Matrix]:
    """The layers that `name_layers` named, if they are fit for the kernels."""
    layers = []
    for number, shape in enumerate(shapes, 1):
        name, layer = f"layer_{number}", fields[f"layer_{number}"]
        if not isinstance(layer, np.ndarray) or layer.dtype.kind != "f":
            raise InputError(f"{name} must be a tensor of floats, in a .safetensors file.")
        if layer.shape != shape:
            raise InputError(f"{name} has the shape {layer.shape}, and this network needs {shape}.")
        if not np.all(np.abs(layer) <= np.float32(MAX_WEIGHT)):
            raise InputError(
                f"{name} has a weight that is NaN, or not within {MAX_WEIGHT:,.0f} of 0."
            )
        layers.append(np.ascontiguousarray(layer, np.float32))
    return layers


def pack(layers: Sequence[Matrix]) -> Singles:
    """The layers as the kernels read them."""
    layout = _lay_out(layers)
    packed = np.zeros(_size(layout), np.float32)
    for layer, (start, inputs, width) in zip(layers, layout.tolist(), strict=True):
        rows, columns = layer.shape
        packed[start:][: (1 + inputs) * width].reshape(-1, width)[:rows, :columns] = layer
    return packed


def new_stack(layers: Sequence[Matrix], activation: str) -> Stack:
    """For any layers of these shapes. Its weights are yet to be filled, from `pack`."""
    layout = _lay_out(layers)
    buffers = (aligned_singles(size) for size in (_size(layout), *[layout[:, WIDTH].max()] * 2))
    return Stack(layout, ACTIVATIONS.index(activation), *buffers)


def outputs(layers: Sequence[Matrix], activation: str, inputs: Matrix) -> Floats:
    """The network's output for each row of inputs, without a kernel."""
    sums = layers[0][0] + inputs.astype(np.float64) @ layers[0][1:]
    for layer in layers[1:]:
        squashed = np.tanh(sums) if activation == "tanh" else (np.tanh(sums / 2) + 1) / 2
        sums = layer[0] + (sums.clip(0) if activation == "relu" else squashed) @ layer[1:]
    return sums[:, 0]


def _lay_out(layers: Sequence[Matrix]) -> WordGrid:
    layout, start = [], 0
    for rows, columns in (layer.shape for layer in layers):
        inputs, width = rows - 1 + (1 - rows) % CHAINS, columns + -columns % LANES
        layout.append((start, inputs, width))
        start += (1 + inputs) * width
    return np.array(layout, np.int64)


def _size(layout: WordGrid) -> int:
    return int(((1 + layout[:, INPUTS]) * layout[:, WIDTH]).sum())


@inline_kernel
def copy_sums(target: Singles, source: Singles) -> None:
    """With a stack's weights as the source, this sets the first layer's sums to its biases."""
    for at in range(0, len(target), LANES):
        store_lanes(target, at, load_lanes(source, at))


@inline_kernel
def add_input(stack: Stack, sums: Singles, index: int, amount: float) -> None:
    """Raise one input, in the first layer's sums."""
    row, scale = (1 + index) * len(sums), every_lane(amount)
    for at in range(0, len(sums), LANES):
        store_lanes(
            sums, at, multiply_add(load_lanes(stack.weights, row + at), scale, load_lanes(sums, at))
        )


@inline_kernel
def output(stack: Stack, first_sums: Singles) -> float:
    sums = first_sums
    for layer in range(1, len(stack.layout)):
        for at in range(0, stack.layout[layer - 1, WIDTH], LANES):
            store_lanes(stack.signals, at, _activate(stack.activation, load_lanes(sums, at)))
        sums, width = stack.sums, stack.layout[layer, WIDTH]
        for unit in range(0, width - width % BLOCK, BLOCK):
            _weigh_block(stack, layer, unit)
        for unit in range(width - width % BLOCK, width, LANES):
            _weigh_lanes(stack, layer, unit)
    return sums[0]


@inline_kernel
def _weigh_block(stack: Stack, layer: int, unit: int) -> None:
    """Three lanes' worth of units at once, which share each load of a signal."""
    start, width, zeros = (
        stack.layout[layer, START] + unit,
        stack.layout[layer, WIDTH],
        every_lane(0.0),
    )
    even = odd = zeros, zeros, zeros
    for index in range(0, stack.layout[layer, INPUTS], 2):
        even = _add_links(stack, start + (1 + index) * width, index, even)
        odd = _add_links(stack, start + (2 + index) * width, index + 1, odd)
    for part in range(len(even)):
        biases = load_lanes(stack.weights, start + part * LANES)
        store_lanes(stack.sums, unit + part * LANES, biases + even[part] + odd[part])


@inline_kernel
def _add_links(stack: Stack, row: int, index: int, sums: Block) -> Block:
    return (
        _add_link(stack, row, index, sums[0]),
        _add_link(stack, row + LANES, index, sums[1]),
        _add_link(stack, row + 2 * LANES, index, sums[2]),
    )


@inline_kernel
def _weigh_lanes(stack: Stack, layer: int, unit: int) -> None:
    start, width = stack.layout[layer, START] + unit, stack.layout[layer, WIDTH]
    first = load_lanes(stack.weights, start)
    second = third = fourth = every_lane(0.0)
    for index in range(0, stack.layout[layer, INPUTS], CHAINS):
        row = start + (1 + index) * width
        first = _add_link(stack, row, index, first)
        second = _add_link(stack, row + width, index + 1, second)
        third = _add_link(stack, row + 2 * width, index + 2, third)
        fourth = _add_link(stack, row + 3 * width, index + 3, fourth)
    store_lanes(stack.sums, unit, (first + second) + (third + fourth))


@inline_kernel
def _add_link(stack: Stack, row: int, index: int, sums: Lanes) -> Lanes:
    return multiply_add(
        load_lanes(stack.weights, row), every_lane(stack.signals[unsigned(index)]), sums
    )


@inline_kernel
def _activate(activation: int, sums: Lanes) -> Lanes:
    if activation == RELU:
        return clamp_lanes(sums, every_lane(0.0), every_lane(MAX_SIGNAL))
    if activation == TANH:
        return _tanh(sums)
    half = every_lane(0.5)
    return multiply_add(_tanh(sums * half), half, half)


@inline_kernel
def _tanh(sums: Lanes) -> Lanes:
    x = clamp_lanes(sums, every_lane(-TANH_REACH), every_lane(TANH_REACH))
    square, above, below = x * x, every_lane(TANH_ABOVE[0]), every_lane(TANH_BELOW[0])
    for term in range(1, len(TANH_ABOVE)):
        above = multiply_add(above, square, every_lane(TANH_ABOVE[term]))
        below = multiply_add(below, square, every_lane(TANH_BELOW[term]))
    return x * above / below
