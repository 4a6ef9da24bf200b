"""A network with one hidden layer, over numbers that are coded in unary, as in TD-Gammon.

A quantity is a row of ramps, as `number_encoding` has them, so a count has an input for "at least
one", another for "at least two", and so on. A piece has one for each thing that it may be, and a
set one for each bit. All are taken relative to a usual position, so that few differ from 0. Each
viewer has its own biases, and its own output for each side. The units are tanh, since most ReLUs
die under so many steps.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.games.number_encoding import LOW, SPAN, WORD
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)
from plybreed.native.lanes import aligned_singles

CHOICE, BIT = -1, 0  # in place of a ramp's span


class Network(NamedTuple):
    ramps: WordGrid
    firsts: Words
    """By number: the index of its first ramp, and at last the count of them all."""
    usual: Words
    inputs: SingleGrid
    """By ramp, and then by viewer."""
    outputs: SingleGrid
    """By viewer and side, end to end."""
    biases: Singles
    """Likewise."""
    rows: Ints
    amounts: Singles
    """Room for the inputs that change, and for how much they do."""
    activations: Singles


def new_network(
    ramps: WordGrid, usual: Words, inputs: SingleGrid, outputs: SingleGrid, biases: Singles
) -> Network:
    firsts = np.searchsorted(ramps[:, WORD], np.arange(len(usual) + 1)).astype(np.int64)
    room = (np.zeros(2 * len(ramps) + 1, kind) for kind in (np.int32, np.float32))
    parts = ramps, firsts, usual, inputs, outputs, biases
    return Network._make((*parts, *room, aligned_singles(inputs.shape[1])))


@inline_kernel
def list_changes(network: Network, old: Words, new: Words) -> int:
    """Fill `rows` and `amounts` with what turns one row of numbers into another. Returns how many
    there are. The numbers that differ are found first, without a branch to mispredict."""
    count = 0
    for first in range(0, len(new), 63):
        differing = 0
        for index in range(min(len(new) - first, 63)):
            differing |= int(old[unsigned(first + index)] != new[unsigned(first + index)]) << index
        while differing:
            at, differing = unsigned(first + lowest_bit(differing)), without_lowest_bit(differing)
            count = _list_change(network, at, old[at], new[at], count)
    return count


@inline_kernel
def _list_change(network: Network, number: int, old: int, new: int, count: int) -> int:
    first, end = network.firsts[number], network.firsts[number + unsigned(1)]
    kind = network.ramps[unsigned(first), SPAN]
    if kind == CHOICE:
        count = _list(network, count, first + min(max(old, 0), end - first - 1), -1.0)
        return _list(network, count, first + min(max(new, 0), end - first - 1), 1.0)
    if kind == BIT:
        differing = old ^ new
        while differing and lowest_bit(differing) < end - first:
            place, differing = lowest_bit(differing), without_lowest_bit(differing)
            count = _list(network, count, first + place, 2.0 * (new >> place & 1) - 1)
        return count
    least, most = min(old, new), max(old, new)
    for ramp in range(first, end):
        low, span = network.ramps[unsigned(ramp), LOW], network.ramps[unsigned(ramp), SPAN]
        if low >= most:
            break
        if low + span > least:
            rise = float(min(most, low + span) - max(least, low)) / span
            count = _list(network, count, ramp, rise if new > old else -rise)
    return count


@inline_kernel
def _list(network: Network, count: int, row: int, amount: float) -> int:
    network.rows[unsigned(count)], network.amounts[unsigned(count)] = row, amount
    return count + 1


@inline_kernel
def list_inputs(network: Network, numbers: Words, viewer: int) -> int:
    """All that are not 0, with the viewer's bias."""
    count = list_changes(network, network.usual, numbers)
    return _list(network, count, len(network.ramps) + viewer, 1.0)


@inline_kernel
def update(network: Network, sums: Singles, seen: Words, numbers: Words) -> None:
    """Bring the hidden layer's sums, which stand for the numbers `seen`, up to date."""
    for index in range(list_changes(network, seen, numbers)):
        layers.add_input(sums, network.inputs, network.rows[index], network.amounts[index])
    copy_words(seen, numbers)


@inline_kernel
def add_outputs(network: Network, sums: Singles, viewer: int, values: Floats) -> None:
    layers.activate(layers.TANH, sums, network.activations)
    for side in range(len(values)):
        row = unsigned(viewer * len(values) + side)
        total = layers.dense_forward(network.outputs[row], network.activations)
        values[side] += float(total) + float(network.biases[row])
