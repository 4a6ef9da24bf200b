"""Sixteen single-precision numbers as one value, which the processor works on at once.

Left to itself, the compiler keeps a network's sums in memory and checks each short loop for
overlapping arrays. Written with lanes they stay in registers. Lanes take `+`, `*` and `/`, and in
plain Python they are NumPy arrays.
"""

import numpy as np

from plybreed.native.arrays import Singles
from plybreed.native.kernels import inline_kernel, intrinsic

LANES = 16
ALIGNMENT = 64  # bytes: a load that straddles two cache lines costs double
Lanes = Singles


def aligned_singles(size: int) -> Singles:
    spare = np.zeros(size + LANES, np.float32)
    return spare[-spare.ctypes.data % ALIGNMENT // spare.itemsize :][:size]


@intrinsic
def load_lanes(array: Singles, start: int) -> Lanes:
    return array[start : start + LANES].copy()


@intrinsic
def store_lanes(array: Singles, start: int, lanes: Lanes) -> None:
    array[start : start + LANES] = lanes


@intrinsic
def every_lane(value: float) -> Lanes:
    return np.full(LANES, value, np.float32)


@intrinsic
def multiply_add(first: Lanes, second: Lanes, addend: Lanes) -> Lanes:
    return first * second + addend


@intrinsic
def sum_lanes(lanes: Lanes) -> float:
    """Halves are added to each other until one number is left."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return lanes[0]


@intrinsic
def clamp_lanes(lanes: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return np.clip(lanes, low, high)


@inline_kernel
def add_scaled(target: Singles, source: Singles, amount: float) -> None:
    scale = every_lane(amount)
    for at in range(0, len(target), LANES):
        store_lanes(target, at, multiply_add(load_lanes(source, at), scale, load_lanes(target, at)))
