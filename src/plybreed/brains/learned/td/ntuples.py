"""N-tuples that read each cell's piece or count as a digit (Szubert and Jaśkowski, 2014).

Each has a table, which it shares with its images under the board's symmetries. An entry holds a
value for each side, and each viewer has tables of its own.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.td.reading import BOARD
from plybreed.native import Floats, SingleGrid, Singles, WordGrid, Words, inline_kernel, unsigned
from plybreed.native.lanes import (
    LANES,
    aligned_singles,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
)

MOST_WEIGHTS = 1 << 22  # so that they stay in the processor's cache, and a float32 can index them
LONGEST, COVER = 8, 2  # cells in an n-tuple, and n-tuples for each cell of the board
MOST_NTUPLES = 1024
WIDEST_COUNTS = 1 << 18
Cells = tuple[int, ...]


class NTuples(NamedTuple):
    least: int
    digits: Singles
    """By what a cell holds, from `least` up."""
    places: SingleGrid
    """By cell and n-tuple: what its digit is worth there."""
    starts: Singles
    """By n-tuple: its table's first entry."""
    tables: SingleGrid
    """By viewer, and by entry and side."""
    cells: Singles
    entries: Singles
    """The digits and the entries of the position in hand. Only the first `used` are n-tuples'."""
    used: int


def new_ntuples(ntuples: WordGrid, edges: Words, cells: int, tables: SingleGrid) -> NTuples:
    """A row of `ntuples` is its table's number, and then its cells. A digit is how many of the
    `edges` a cell's content reaches."""
    base, length, padded = len(edges) + 1, ntuples.shape[1] - 1, -(-len(ntuples) // LANES) * LANES
    places = aligned_singles(cells * padded).reshape(cells, padded)
    starts = aligned_singles(padded)
    for index, (table, *members) in enumerate(ntuples.tolist()):
        places[members, index], starts[index] = base ** np.arange(length), table * base**length
    least, most = (int(edges[0]) - 1, int(edges[-1])) if len(edges) else (0, 0)
    digits = np.searchsorted(edges, np.arange(least, most + 1), "right").astype(np.float32)
    room = np.zeros(cells, np.float32), aligned_singles(padded)
    return NTuples(least, digits, places, starts, tables, *room, len(ntuples))


def table_size(ntuples: WordGrid, edges: Words, sides: int) -> int:
    """The weights for one viewer."""
    tables = int(ntuples[:, 0].max(initial=-1)) + 1
    return tables * (len(edges) + 1) ** (ntuples.shape[1] - 1) * sides


def choose(width: int, height: int, symmetries: Sequence[Words], base: int, sides: int) -> WordGrid:
    """The longest that cover the board within MOST_WEIGHTS, as `new_ntuples` takes them."""
    wanted = min(COVER * width * height, MOST_NTUPLES - len(symmetries))
    for length in range(min(LONGEST, width * height), 1, -1):
        room = MOST_WEIGHTS // (base**length * sides**2)
        tables = list(islice(_cover(width, height, symmetries, length, wanted), room + 1))
        if 0 < len(tables) <= room:
            break
    else:
        tables = list(_cover(width, height, symmetries, 1, wanted))
    return np.array(
        [(table, *it) for table, images in enumerate(tables) for it in images], np.int64
    )


def _cover(
    width: int, height: int, symmetries: Sequence[Words], length: int, wanted: int
) -> Iterator[list[Cells]]:
    """Each table's n-tuples. They lie where the fewest cells, and pairs of them, have been read."""
    left = {frozenset(it): it for it in _placements(width, height, length)}
    queue, read = [(0.0, *each) for each in enumerate(left.values())], Counter[Cells]()
    while queue and wanted > 0:
        known, order, cells = heappop(queue)
        if frozenset(cells) not in left:
            continue
        if (overlap := sum(read[it] / (1 + read[it]) for it in _parts(cells))) > known:
            heappush(queue, (overlap, order, cells))
            continue
        images = list(dict.fromkeys(tuple(it[list(cells)].tolist()) for it in symmetries))
        for image in images:
            read.update(_parts(image))
            left.pop(frozenset(image), None)
        wanted -= len(images)
        yield images


def _parts(cells: Cells) -> list[Cells]:
    return [*combinations(sorted(cells), 1), *combinations(sorted(cells), 2)]


def _placements(width: int, height: int, length: int) -> Iterator[Cells]:
    """Of the shapes that fill rows of one length in turn, in every way that they fit the board."""
    across = {-(-length // 2), min(max(width, height), max(length - 1, 1))}
    if min(width, height) == 1:
        across = {length}
    elif max(across) * 2 < length:
        across = {max(width, height)}
    for row, turned, dx, dy in product(sorted(across)[::-1], (False, True), (1, -1), (1, -1)):
        shape = [divmod(at, row)[:: 1 if turned else -1] for at in range(length)]
        for x, y in product(range(width), range(height)):
            cells = [(x + dx * right, y + dy * up) for right, up in shape]
            if all(0 <= x < width and 0 <= y < height for x, y in cells):
                yield tuple(x * height + y for x, y in cells)


@inline_kernel
def find_entries(ntuples: NTuples, numbers: Words) -> None:
    cells, top = ntuples.cells, len(ntuples.digits) - 1
    for cell in range(len(cells)):
        cells[cell] = ntuples.digits[
            unsigned(min(max(numbers[BOARD + cell] - ntuples.least, 0), top))
        ]
    for at in range(0, len(ntuples.entries), LANES):
        entries = load_lanes(ntuples.starts, at)
        for cell in range(len(cells)):
            places = load_lanes(ntuples.places[cell], at)
            entries = multiply_add(places, every_lane(cells[cell]), entries)
        store_lanes(ntuples.entries, at, entries)


@inline_kernel
def add_values(ntuples: NTuples, viewer: int, values: Floats) -> None:
    """Those of the entries that were last found."""
    table = ntuples.tables[unsigned(viewer)]
    for side in range(len(values)):
        total = np.float32(0)
        for index in range(ntuples.used):
            total += table[unsigned(int(ntuples.entries[index]) * len(values) + side)]
        values[side] += float(total)
