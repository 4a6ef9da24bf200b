"""The forward pass of an evolved network, whose layers lie end to end in one array.

A layer is a matrix: its biases, and then a row for each input, padded with zeros to whole lanes.
The caller keeps the first layer's sums, with `layers.add_input`, because similar positions share
most of their inputs. The later layers keep their sums in registers, which makes Blondie's
about 2.7 times as fast as `layers.sparse_forward` does (benchmarks/speed/networks.py).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.native import SingleGrid, Singles, WordGrid, inline_kernel, lanes, unsigned
from plybreed.native.lanes import LANES, Lanes, every_lane, load_lanes, store_lanes

Block = tuple[Lanes, Lanes, Lanes]

BLOCK = 3 * LANES
CHAINS = 4  # sums in flight at once: each must wait for its last step
START, INPUTS, WIDTH = range(3)  # of a layer, in a network's `layout`


class Network(NamedTuple):
    """One seat's copy."""

    layout: WordGrid
    activation: int
    weights: Singles
    first_layer: SingleGrid
    """A view of the weights."""
    inputs: Singles
    """Of the layer being worked out, as are the sums."""
    sums: Singles

    def new_first_sums(self) -> Singles:
        return lanes.aligned_singles(self.first_layer.shape[1])


def pack(matrices: Sequence[SingleGrid]) -> Singles:
    layout, size = _lay_out(matrices)
    packed = np.zeros(size, np.float32)
    for matrix, place in zip(matrices, layout, strict=True):
        _layer(packed, *place)[: len(matrix), : matrix.shape[1]] = matrix
    return packed


def new_network(matrices: Sequence[SingleGrid], activation: int) -> Network:
    """For any layers of these shapes. Its weights are yet to be filled, from `pack`."""
    layout, size = _lay_out(matrices)
    widest = max(place[WIDTH] for place in layout)
    weights, inputs, sums = map(lanes.aligned_singles, (size, widest, widest))
    first_layer = _layer(weights, *layout[0])
    return Network(np.array(layout, np.int64), activation, weights, first_layer, inputs, sums)


def _lay_out(matrices: Sequence[SingleGrid]) -> tuple[list[tuple[int, int, int]], int]:
    """And the size of all the layers."""
    layout, start = [], 0
    for rows, columns in (matrix.shape for matrix in matrices):
        inputs, width = rows - 1 + (1 - rows) % CHAINS, columns + -columns % LANES
        layout.append((start, inputs, width))
        start += (1 + inputs) * width
    return layout, start


def _layer(weights: Singles, start: int, inputs: int, width: int) -> SingleGrid:
    return weights[start:][: (1 + inputs) * width].reshape(-1, width)


@inline_kernel
def copy_sums(target: Singles, source: Singles) -> None:
    """With a network's weights as the source, this sets the first layer's sums to its biases."""
    for at in range(0, len(target), LANES):
        store_lanes(target, at, load_lanes(source, at))


@inline_kernel
def output(network: Network, first_sums: Singles) -> float:
    sums = first_sums
    for layer in range(1, len(network.layout)):
        for at in range(0, network.layout[layer - 1, WIDTH], LANES):
            activated = layers.activate_lanes(network.activation, load_lanes(sums, at))
            store_lanes(network.inputs, at, activated)
        sums, width = network.sums, network.layout[layer, WIDTH]
        for unit in range(0, width - width % BLOCK, BLOCK):
            _sum_block(network, layer, unit)
        for unit in range(width - width % BLOCK, width, LANES):
            _sum_lanes(network, layer, unit)
    return sums[0]


@inline_kernel
def _sum_block(network: Network, layer: int, unit: int) -> None:
    """Three lanes' worth of units at once, which share each load of an input."""
    start, width = network.layout[layer, START] + unit, network.layout[layer, WIDTH]
    even = odd = every_lane(0.0), every_lane(0.0), every_lane(0.0)
    for index in range(0, network.layout[layer, INPUTS], 2):
        even = _add_to_block(network, start + (1 + index) * width, index, even)
        odd = _add_to_block(network, start + (2 + index) * width, index + 1, odd)
    for part in range(len(even)):
        biases = load_lanes(network.weights, start + part * LANES)
        store_lanes(network.sums, unit + part * LANES, biases + even[part] + odd[part])


@inline_kernel
def _add_to_block(network: Network, row: int, index: int, sums: Block) -> Block:
    return (
        _add_to_lanes(network, row, index, sums[0]),
        _add_to_lanes(network, row + LANES, index, sums[1]),
        _add_to_lanes(network, row + 2 * LANES, index, sums[2]),
    )


@inline_kernel
def _sum_lanes(network: Network, layer: int, unit: int) -> None:
    start, width = network.layout[layer, START] + unit, network.layout[layer, WIDTH]
    first = load_lanes(network.weights, start)
    second = third = fourth = every_lane(0.0)
    for index in range(0, network.layout[layer, INPUTS], CHAINS):
        row = start + (1 + index) * width
        first = _add_to_lanes(network, row, index, first)
        second = _add_to_lanes(network, row + width, index + 1, second)
        third = _add_to_lanes(network, row + 2 * width, index + 2, third)
        fourth = _add_to_lanes(network, row + 3 * width, index + 3, fourth)
    store_lanes(network.sums, unit, (first + second) + (third + fourth))


@inline_kernel
def _add_to_lanes(network: Network, row: int, index: int, sums: Lanes) -> Lanes:
    amount = every_lane(network.inputs[unsigned(index)])
    return lanes.multiply_add(load_lanes(network.weights, row), amount, sums)
