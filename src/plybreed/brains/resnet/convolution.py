"""A convolution, for one position. A board's channels lie cell by cell, inside a border of 0.

A window of 3x3 takes Winograd's F(3x3, 3x3), as in Lavin and Gray, "Fast algorithms for
convolutional neural networks", 2016. The board is cut into *tiles* of 3x3. The 5x5 cells around a
tile are transformed into 25 *points*, and the weights likewise into *filters*. One product at each
point then does the work of 81. Any other window is applied directly, by the inputs that are not 0.
"""

from typing import NamedTuple

import numpy as np

from plybreed.native import SingleGrid, Singles, Words, inline_kernel, kernel, unsigned
from plybreed.native.lanes import (
    LANES,
    Lanes,
    aligned_singles,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
)

TILE, SPAN = 3, 5
POINTS = SPAN * SPAN
TILES_AT_ONCE = 3  # whose sums stay in registers, and share each load of weights
# A row of weights is a polynomial. These are its scaled values at 0, 1, -1, 2 and infinity.
ROW_TRANSFORM = np.array([[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]]) / 6


class PaddedBoard(NamedTuple):
    channels: int
    stride: int
    """From one column to the next."""
    places: Words
    """By cell: where it lies among the bordered cells."""
    taps: Words
    """From a place to each in its window."""
    corners: Words
    """By tile: the first of the 5x5 places. There are none unless the window is 3x3."""
    transform: SingleGrid
    """By point and tap. Without tiles the filters are the weights."""
    sums: Singles
    """The latest convolution's outputs. Those off the board mean nothing."""
    halfway: Singles
    """One tile, transformed along its columns alone."""
    points: Singles
    products: Singles
    """These two are by point, tile and channel. Spare tiles pad out the last group."""


def new_board(width: int, height: int, window: tuple[int, int], channels: int) -> PaddedBoard:
    has_tiles, (left, top) = window == (TILE, TILE), (it // 2 for it in window)
    across, down = (it + -it % TILE * has_tiles for it in (width, height))
    stride = down + 2 * top
    places = np.arange((across + 2 * left) * stride).reshape(-1, stride)
    taps = places[: window[0], : window[1]].flatten() - places[left, top]
    corners = places[: across * has_tiles : TILE, :down:TILE].flatten()
    transform = np.kron(ROW_TRANSFORM, ROW_TRANSFORM) if has_tiles else np.eye(len(taps))
    points = POINTS * (len(corners) + -len(corners) % TILES_AT_ONCE) * channels
    return PaddedBoard(
        channels,
        stride,
        places[left : left + width, top : top + height].flatten(),
        taps,
        corners,
        transform.astype(np.float32),
        *map(aligned_singles, (places.size * channels, POINTS * LANES, points, points)),
    )


def aligned_grid(rows: int, columns: int) -> SingleGrid:
    return aligned_singles(rows * columns).reshape(rows, columns)


@kernel
def transform_rows(transform: SingleGrid, source: SingleGrid, target: SingleGrid) -> None:
    """Each row of `source` has a matrix for each column of `transform`, end to end."""
    size = target.shape[1] // len(transform)
    target.fill(0)
    for row in range(len(target)):
        given, made = source[unsigned(row)], target[unsigned(row)]
        for to in range(len(transform)):
            for at in range(transform.shape[1]):
                if transform[to, at] != 0:
                    add_row(made, to * size, given, at * size, size, transform[to, at])


@kernel
def convolve(board: PaddedBoard, source: Singles, filters: Singles) -> None:
    """Into the board's sums."""
    channels = board.channels
    if len(board.corners):
        _find_points(board, source)
        _multiply(board, filters)
        _find_sums(board)
        return
    board.sums.fill(0)
    for cell in range(len(board.places)):
        place = board.places[cell]
        add_cell(board, place, source[place * channels : (place + 1) * channels], filters)


@inline_kernel
def add_cell(board: PaddedBoard, place: int, inputs: Singles, weights: Singles) -> None:
    """Add to the sums what the inputs at one place give to each window that holds it."""
    sums, taps, channels = board.sums, board.taps, board.channels
    for row in range(len(inputs)):
        if inputs[row] != 0:
            for tap in range(len(taps)):
                to, at = (place - taps[tap]) * channels, (tap * len(inputs) + row) * channels
                add_row(sums, to, weights, at, channels, inputs[row])


@inline_kernel
def add_row(target: Singles, to: int, source: Singles, at: int, size: int, amount: float) -> None:
    for lane in range(0, size, LANES):
        total = plus(load_lanes(target, to + lane), amount, load_lanes(source, at + lane))
        store_lanes(target, to + lane, total)


@inline_kernel
def plus(total: Lanes, amount: float, lanes: Lanes) -> Lanes:
    return multiply_add(lanes, every_lane(amount), total)


@inline_kernel
def _find_points(board: PaddedBoard, source: Singles) -> None:
    halfway, points, channels, stride = board.halfway, board.points, board.channels, board.stride
    gap = len(points) // POINTS
    for tile in range(len(board.corners)):
        corner = board.corners[tile]
        for lane in range(0, channels, LANES):
            for x in range(SPAN):
                at = (corner + x * stride) * channels + lane
                _to_points(source, at, channels, halfway, x * SPAN * LANES, LANES)
            for y in range(SPAN):
                to = y * gap + tile * channels + lane
                _to_points(halfway, y * LANES, SPAN * LANES, points, to, SPAN * gap)


@inline_kernel
def _to_points(source: Singles, at: int, step: int, target: Singles, to: int, gap: int) -> None:
    """Five cells in a line."""
    a, b, c, d, e = _five(source, at, step)
    odd, middle = plus(d, -1, b), plus(d, -1, c)
    store_lanes(target, to, plus(odd, 2, plus(a, -1, c)))
    store_lanes(target, to + gap, plus(middle, -2, b))
    store_lanes(target, to + 2 * gap, plus(middle, 2, plus(b, -1, c)))
    store_lanes(target, to + 3 * gap, odd)
    store_lanes(target, to + 4 * gap, plus(plus(e, -1, c), -2, odd))


@inline_kernel
def _multiply(board: PaddedBoard, filters: Singles) -> None:
    """Even and odd inputs have sums of their own, so that no addition waits for another."""
    points, products, channels = board.points, board.products, board.channels
    gap = len(points) // POINTS
    for point in range(POINTS):
        for lane in range(0, channels, LANES):
            for first in range(point * gap, (point + 1) * gap, TILES_AT_ONCE * channels):
                even0 = even1 = even2 = odd0 = odd1 = odd2 = every_lane(0)
                row = point * channels * channels + lane
                for at in range(first, first + channels, 2):
                    weights = load_lanes(filters, row)
                    even0 = plus(even0, points[unsigned(at)], weights)
                    even1 = plus(even1, points[unsigned(at + channels)], weights)
                    even2 = plus(even2, points[unsigned(at + 2 * channels)], weights)
                    weights = load_lanes(filters, row + channels)
                    odd0 = plus(odd0, points[unsigned(at + 1)], weights)
                    odd1 = plus(odd1, points[unsigned(at + 1 + channels)], weights)
                    odd2 = plus(odd2, points[unsigned(at + 1 + 2 * channels)], weights)
                    row += 2 * channels
                store_lanes(products, first + lane, even0 + odd0)
                store_lanes(products, first + channels + lane, even1 + odd1)
                store_lanes(products, first + 2 * channels + lane, even2 + odd2)


@inline_kernel
def _find_sums(board: PaddedBoard) -> None:
    halfway, products, sums = board.halfway, board.products, board.sums
    channels, stride, gap = board.channels, board.stride, len(products) // POINTS
    for tile in range(len(board.corners)):
        corner = board.corners[tile]
        for lane in range(0, channels, LANES):
            for y in range(SPAN):
                at = y * gap + tile * channels + lane
                _to_cells(products, at, SPAN * gap, halfway, y * LANES, SPAN * LANES)
            for x in range(TILE):
                to = (corner + (x + 1) * stride + 1) * channels + lane
                _to_cells(halfway, x * SPAN * LANES, LANES, sums, to, channels)


@inline_kernel
def _to_cells(source: Singles, at: int, step: int, target: Singles, to: int, gap: int) -> None:
    """Five points give three cells in a line."""
    a, b, c, d, e = _five(source, at, step)
    store_lanes(target, to, (a + d) + (b + c))
    store_lanes(target, to + gap, plus(plus(b, -1, c), 2, d))
    store_lanes(target, to + 2 * gap, plus(e, 4, d) + (b + c))


@inline_kernel
def _five(source: Singles, at: int, step: int) -> tuple[Lanes, Lanes, Lanes, Lanes, Lanes]:
    return (
        load_lanes(source, at),
        load_lanes(source, at + step),
        load_lanes(source, at + 2 * step),
        load_lanes(source, at + 3 * step),
        load_lanes(source, at + 4 * step),
    )


@kernel
def add_filter_gradient(
    board: PaddedBoard, source: Singles, by_sum: Singles, gradient: Singles
) -> None:
    """Of the convolution of `source` that was just made. `by_sum` is 0 off the board."""
    channels = board.channels
    if len(board.corners):
        _find_product_gradients(board, by_sum)
        _add_outer_products(board, gradient)
        return
    for cell in range(len(board.places)):
        place = board.places[cell]
        inputs = source[place * channels : (place + 1) * channels]
        add_cell_gradient(board, place, inputs, by_sum, gradient)


@inline_kernel
def add_cell_gradient(
    board: PaddedBoard, place: int, inputs: Singles, by_sum: Singles, gradient: Singles
) -> None:
    """Of the weights in `add_cell`."""
    taps, channels = board.taps, board.channels
    for row in range(len(inputs)):
        if inputs[row] != 0:
            for tap in range(len(taps)):
                at, to = (place - taps[tap]) * channels, (tap * len(inputs) + row) * channels
                add_row(gradient, to, by_sum, at, channels, inputs[row])


@inline_kernel
def _find_product_gradients(board: PaddedBoard, by_sum: Singles) -> None:
    """The transpose of `_find_sums`."""
    halfway, products, channels = board.halfway, board.products, board.channels
    stride, gap = board.stride, len(products) // POINTS
    for tile in range(len(board.corners)):
        corner = board.corners[tile]
        for lane in range(0, channels, LANES):
            for x in range(TILE):
                at = (corner + (x + 1) * stride + 1) * channels + lane
                _from_cells(by_sum, at, channels, halfway, x * SPAN * LANES, LANES)
            for y in range(SPAN):
                to = y * gap + tile * channels + lane
                _from_cells(halfway, y * LANES, SPAN * LANES, products, to, SPAN * gap)


@inline_kernel
def _from_cells(source: Singles, at: int, step: int, target: Singles, to: int, gap: int) -> None:
    a, b = load_lanes(source, at), load_lanes(source, at + step)
    c = load_lanes(source, at + 2 * step)
    store_lanes(target, to, a)
    store_lanes(target, to + gap, (a + c) + b)
    store_lanes(target, to + 2 * gap, plus(a + c, -1, b))
    store_lanes(target, to + 3 * gap, plus(plus(a, 2, b), 4, c))
    store_lanes(target, to + 4 * gap, c)


@inline_kernel
def _add_outer_products(board: PaddedBoard, gradient: Singles) -> None:
    """Four inputs at a time."""
    points, products, channels = board.points, board.products, board.channels
    gap, used = len(points) // POINTS, len(board.corners) * channels
    for point in range(POINTS):
        for row in range(0, channels, 4):
            for lane in range(0, channels, LANES):
                to = (point * channels + row) * channels + lane
                a, b = load_lanes(gradient, to), load_lanes(gradient, to + channels)
                c = load_lanes(gradient, to + 2 * channels)
                d = load_lanes(gradient, to + 3 * channels)
                at, end = point * gap, point * gap + used
                while at < end:
                    lanes = load_lanes(products, at + lane)
                    a = plus(a, points[unsigned(at + row)], lanes)
                    b = plus(b, points[unsigned(at + row + 1)], lanes)
                    c = plus(c, points[unsigned(at + row + 2)], lanes)
                    d = plus(d, points[unsigned(at + row + 3)], lanes)
                    at += channels
                store_lanes(gradient, to, a)
                store_lanes(gradient, to + channels, b)
                store_lanes(gradient, to + 2 * channels, c)
                store_lanes(gradient, to + 3 * channels, d)
