"""Which move to try next: the table's, then forcing moves, killers, and quiet moves by history.

A move is known here by its *tag*, a 16-bit hash, so nothing depends on how a game packs moves.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.tactics import FORCING
from plybreed.native import (
    Grid,
    Shorts,
    WordGrid,
    Words,
    inline_kernel,
    shift_right,
    unsigned,
    wrapping_product,
)

FIRST = 4 * FORCING
KILLER = FORCING - 2  # and one more for the newer of the two
SKIPPED = FORCING  # given to a move that was not searched, so that its history stays as it is
HISTORY_BITS = 13
HISTORY_LIMIT = 1 << 13
MAX_BONUS = 1200
TAG_MULTIPLIER = 0x2545F4914F6CDD1D
TAGS = 1 << 16
NO_TAG = -1  # of a pass, and of the moves before the root
SEQUEL_PLIES = 2


class Ordering(NamedTuple):
    killers: WordGrid
    """By ply: the tags of the last two quiet moves to cause a cut-off."""
    history: Grid
    """By side and tag: how well the move has done, within HISTORY_LIMIT of 0."""
    sequels: Shorts
    """The same, by a hash of the tag and an earlier move's. It is empty without that device."""
    line: Words
    """By ply, after SEQUEL_PLIES: the tag of the move being searched there."""


def new_ordering(plies: int, sequels: bool) -> Ordering:
    return Ordering(
        killers=np.zeros((plies, 2), np.int64),
        history=np.zeros((2, 1 << HISTORY_BITS), np.int32),
        sequels=np.zeros(TAGS * sequels, np.int16),
        line=np.full(SEQUEL_PLIES + plies, NO_TAG, np.int64),
    )


@inline_kernel
def note_tag(ordering: Ordering, ply: int, tag: int) -> None:
    ordering.line[unsigned(SEQUEL_PLIES + ply)] = tag


@inline_kernel
def follows_pass(ordering: Ordering, ply: int) -> bool:
    return bool(ordering.line[unsigned(SEQUEL_PLIES + ply - 1)] == NO_TAG)


@inline_kernel
def tag_of(move: int) -> int:
    return shift_right(wrapping_product(~move, TAG_MULTIPLIER), 48)


@inline_kernel
def add_experience(
    ordering: Ordering, ply: int, side: int, first_tag: int, moves: Words, ranks: Words
) -> None:
    """Add what the search has learned to the ranks that the game guessed."""
    newer, older, history = (
        ordering.killers[ply, 0],
        ordering.killers[ply, 1],
        ordering.history[side],
    )
    for index in range(len(moves)):
        tag, rank = tag_of(moves[index]), ranks[index]
        if tag == first_tag:
            ranks[index] = FIRST + (rank >= FORCING)
        elif rank < FORCING and tag in (newer, older):
            ranks[index] = KILLER + (tag == newer)
        elif rank < FORCING:
            ranks[index] = rank + int(history[_history_slot(tag)])
            for back in range(SEQUEL_PLIES if len(ordering.sequels) else 0):
                ranks[index] += ordering.sequels[_sequel_slot(ordering, ply, back, tag)]


@inline_kernel
def bring_forward(moves: Words, ranks: Words, index: int) -> None:
    """Put the best of the moves from `index` on at `index`. A cut-off often spares the rest."""
    best, best_rank = index, ranks[index]
    for other in range(index + 1, len(moves)):
        if ranks[unsigned(other)] > best_rank:
            best, best_rank = other, ranks[unsigned(other)]
    moves[index], moves[best] = moves[best], moves[index]
    ranks[index], ranks[best] = ranks[best], ranks[index]


@inline_kernel
def learn_from_cutoff(
    ordering: Ordering, ply: int, side: int, depth: int, tried: Words, ranks: Words
) -> None:
    """The last of the moves tried caused a cut-off, and those before it did not."""
    last = len(tried) - 1
    if not is_quiet(ranks[last]):
        return
    killers, tag = ordering.killers[ply], tag_of(tried[last])
    if killers[0] != tag:
        killers[0], killers[1] = tag, killers[0]
    history, bonus = ordering.history[side], _bonus(ordering, depth)
    for index in range(len(tried)):
        if is_quiet(ranks[index]):
            tag, change = tag_of(tried[index]), bonus if index == last else -bonus
            history[_history_slot(tag)] = _nudged(history[_history_slot(tag)], change)
            for back in range(SEQUEL_PLIES if len(ordering.sequels) else 0):
                slot = _sequel_slot(ordering, ply, back, tag)
                ordering.sequels[slot] = _nudged(ordering.sequels[slot], change)


@inline_kernel
def _bonus(ordering: Ordering, depth: int) -> int:
    """Each sequel is seldom met, so with them even a shallow cut-off has to count."""
    return min(200 * depth - 100 if len(ordering.sequels) else 24 * depth * depth, MAX_BONUS)


@inline_kernel
def _nudged(merit: int, change: int) -> int:
    """The old merit fades by as much as keeps it within HISTORY_LIMIT."""
    return merit + change - int(merit) * abs(change) // HISTORY_LIMIT


@inline_kernel
def is_quiet(rank: int) -> bool:
    return rank < FORCING or rank == FIRST


@inline_kernel
def _history_slot(tag: int) -> int:
    return unsigned(tag >> 16 - HISTORY_BITS)


@inline_kernel
def _sequel_slot(ordering: Ordering, ply: int, back: int, tag: int) -> int:
    earlier = ordering.line[unsigned(SEQUEL_PLIES + ply - 1 - back)]
    return unsigned(tag + earlier * (3 + 2 * back) & TAGS - 1)
