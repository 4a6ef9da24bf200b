"""The transposition table. An entry is a position's key and one word of what was found there."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.native import WordGrid, inline_kernel, unsigned
from plybreed.search.scores import is_decisive

KEY, FINDING = 0, 1
ENTRY_BYTES = 16

# A finding, from its lowest bits: the best move's tag, the depth, the bounds and the score.
DEPTH_SHIFT, BOUNDS_SHIFT, SCORE_SHIFT = 16, 24, 32
AT_LEAST, AT_MOST = 1, 2  # an exact score has both

SHALLOW_DEPTH, SHALLOW_ENTRIES = 3, 1 << 15


class Table(NamedTuple):
    """Most nodes are near the leaves. Their part is small enough to stay in the processor's cache,
    where a miss would cost as much as the node, and they never push a deep finding out."""

    shallow: WordGrid
    deep: WordGrid


def new_table(entries: int) -> Table:
    deep = 1 << (entries.bit_length() - 1)
    return Table(np.zeros((min(deep, SHALLOW_ENTRIES), 2), np.int64), np.zeros((deep, 2), np.int64))


@inline_kernel
def look_up(table: Table, key: int, deep_too: bool) -> int:
    """The finding for a position, or 0."""
    finding = _find(table.deep, key) if deep_too else 0
    return finding or _find(table.shallow, key)


@inline_kernel
def store(table: Table, key: int, tag: int, depth: int, bounds: int, score: int, ply: int) -> None:
    """A win or loss is stored by its distance from this position, not from the root."""
    entries = table.deep if depth > SHALLOW_DEPTH else table.shallow
    slot, stored_score = unsigned(key & len(entries) - 1), _moved(score, -ply) << SCORE_SHIFT
    entries[slot, KEY] = key
    entries[slot, FINDING] = stored_score | bounds << BOUNDS_SHIFT | depth << DEPTH_SHIFT | tag


@inline_kernel
def tag_in(finding: int) -> int:
    return finding & (1 << DEPTH_SHIFT) - 1


@inline_kernel
def depth_in(finding: int) -> int:
    return finding >> DEPTH_SHIFT & 255


@inline_kernel
def score_in(finding: int, ply: int) -> int:
    return _moved(finding >> SCORE_SHIFT, ply)


@inline_kernel
def settles(finding: int, ply: int, depth: int, beta: int) -> bool:
    """Whether a finding is deep enough, and says on which side of `beta` the score lies."""
    needed = AT_LEAST if score_in(finding, ply) >= beta else AT_MOST
    return depth_in(finding) >= depth and finding >> BOUNDS_SHIFT & needed != 0


@inline_kernel
def _moved(score: int, plies: int) -> int:
    """The same result, so many plies further off."""
    if not is_decisive(score):
        return score
    return score - plies * UNIT if score > 0 else score + plies * UNIT


@inline_kernel
def _find(entries: WordGrid, key: int) -> int:
    slot = unsigned(key & len(entries) - 1)
    return entries[slot, FINDING] if entries[slot, KEY] == key else 0
