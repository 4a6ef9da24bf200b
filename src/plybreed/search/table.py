"""The transposition table. An entry is a position's key and one word of what was found there."""

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.native import WordGrid, inline_kernel, unsigned
from plybreed.search.scores import is_decisive

KEY, FINDING = 0, 1
ENTRY_BYTES = 16

# A finding, from its lowest bits: the best move's tag, the depth, the bounds and the score.
DEPTH_SHIFT, BOUNDS_SHIFT, SCORE_SHIFT = 16, 24, 32
AT_LEAST, AT_MOST = 1, 2  # an exact score has both


def new_table(entries: int) -> WordGrid:
    """A table of the largest power of two that is not above `entries`."""
    return np.zeros((1 << (entries.bit_length() - 1), 2), np.int64)


@inline_kernel
def look_up(table: WordGrid, key: int) -> int:
    """The finding for a position, or 0."""
    slot = unsigned(key & len(table) - 1)
    return table[slot, FINDING] if table[slot, KEY] == key else 0


@inline_kernel
def store(
    table: WordGrid, key: int, tag: int, depth: int, bounds: int, score: int, ply: int
) -> None:
    """A win or loss is stored by its distance from this position, not from the root."""
    slot = unsigned(key & len(table) - 1)
    table[slot, KEY] = key
    stored_score = _moved(score, -ply) << SCORE_SHIFT
    table[slot, FINDING] = stored_score | bounds << BOUNDS_SHIFT | depth << DEPTH_SHIFT | tag


@inline_kernel
def tag_in(finding: int) -> int:
    return finding & (1 << DEPTH_SHIFT) - 1


@inline_kernel
def score_in(finding: int, ply: int) -> int:
    return _moved(finding >> SCORE_SHIFT, ply)


@inline_kernel
def settles(finding: int, ply: int, depth: int, beta: int) -> bool:
    """Whether a finding is deep enough, and says on which side of `beta` the score lies."""
    needed = AT_LEAST if score_in(finding, ply) >= beta else AT_MOST
    return finding >> DEPTH_SHIFT & 255 >= depth and finding >> BOUNDS_SHIFT & needed != 0


@inline_kernel
def _moved(score: int, plies: int) -> int:
    """The same result, so many plies further off."""
    if not is_decisive(score):
        return score
    return score - plies * UNIT if score > 0 else score + plies * UNIT
