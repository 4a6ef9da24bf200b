"""A convolution, for one position. A board's channels lie cell by cell, inside a border of 0."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.native import Singles, Words, inline_kernel, kernel, unsigned
from plybreed.native.lanes import (
    LANES,
    Lanes,
    add_scaled,
    clamp_lanes,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
)

CELLS_AT_ONCE = 6  # whose sums stay in registers, and share each load of weights


class PaddedBoard(NamedTuple):
    places: Words
    """By cell: where it lies among the bordered cells. A spare place pads out the last group."""
    cells: int
    stride: int
    """From one column to the next."""
    window_width: int
    window_height: int
    size: int
    """How many places there are."""


def new_geometry(width: int, height: int, window: tuple[int, int]) -> PaddedBoard:
    stride = height + 2
    places = [(x + 1) * stride + y + 1 for x in range(width) for y in range(height)]
    spare = (width + 3) * stride + 1
    padded = np.array(places + [spare] * (-len(places) % CELLS_AT_ONCE))
    return PaddedBoard(padded, len(places), stride, *window, (width + 5) * stride)


@kernel
def add_convolution(
    geometry: PaddedBoard, source: Singles, weights: Singles, target: Singles
) -> None:
    """Add it to `target`, and then apply ReLU."""
    inputs, outputs = len(source) // geometry.size, len(target) // geometry.size
    if geometry.cells == 1:
        first = geometry.places[0]
        own = target[first * outputs : (first + 1) * outputs]
        _add_dense(source[first * inputs : (first + 1) * inputs], weights, own)
        return
    corner = geometry.window_width // 2 * geometry.stride + geometry.window_height // 2
    for group in range(0, len(geometry.places), CELLS_AT_ONCE):
        p0, p1, p2, p3, p4, p5 = geometry.places[group : group + CELLS_AT_ONCE]
        for lane in range(0, outputs, LANES):
            s0 = s1 = s2 = s3 = s4 = s5 = every_lane(0)
            at = lane
            for column in range(geometry.window_width):
                first = (column * geometry.stride - corner) * inputs
                for offset in range(first, first + geometry.window_height * inputs):
                    row = load_lanes(weights, at)
                    s0 = _add_product(s0, row, source, p0 * inputs + offset)
                    s1 = _add_product(s1, row, source, p1 * inputs + offset)
                    s2 = _add_product(s2, row, source, p2 * inputs + offset)
                    s3 = _add_product(s3, row, source, p3 * inputs + offset)
                    s4 = _add_product(s4, row, source, p4 * inputs + offset)
                    s5 = _add_product(s5, row, source, p5 * inputs + offset)
                    at += outputs
            _activate(target, p0 * outputs + lane, s0)
            _activate(target, p1 * outputs + lane, s1)
            _activate(target, p2 * outputs + lane, s2)
            _activate(target, p3 * outputs + lane, s3)
            _activate(target, p4 * outputs + lane, s4)
            _activate(target, p5 * outputs + lane, s5)


@inline_kernel
def _add_dense(source: Singles, weights: Singles, target: Singles) -> None:
    """With one cell no load of weights is shared, so it pays to skip the inputs that are 0."""
    for row in range(len(source)):
        if source[row] != 0:
            add_scaled(target, weights[row * len(target) :], source[row])
    for lane in range(0, len(target), LANES):
        store_lanes(target, lane, rectified(load_lanes(target, lane)))


@inline_kernel
def rectified(lanes: Lanes) -> Lanes:
    return clamp_lanes(lanes, every_lane(0), every_lane(math.inf))


@inline_kernel
def _add_product(sums: Lanes, row: Lanes, source: Singles, at: int) -> Lanes:
    return multiply_add(row, every_lane(source[unsigned(at)]), sums)


@inline_kernel
def _activate(target: Singles, at: int, sums: Lanes) -> None:
    store_lanes(target, at, rectified(load_lanes(target, at) + sums))
