"""Positions found by random play: any at all, or those with a forced win."""

from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.rules import MOVER, REVERSIBLE, Rules
from plybreed.native import (
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    mix,
    random_below,
)

USUAL, ANY, MATE_IN_ONE, TWO_MATES_IN_ONE, MATE_IN_TWO = range(5)
LONGEST_WALK = 200  # plies
DEEPEST = 3  # plies: of a mate in two


class _Walker(NamedTuple):
    rules: Rules
    states: WordGrid
    """By ply from the position in hand, as are the moves."""
    moves: WordGrid


def find_starts(game: Game, kinds: Words, seed: int) -> WordGrid:
    """A state of each of these kinds, with no past."""
    walker = _Walker(
        game.rules,
        *(np.zeros((DEEPEST + 1, it), np.int64) for it in (game.state_size, game.max_moves)),
    )
    found = np.zeros((len(kinds), game.state_size), np.int64)
    bind(_find_all, walker)(kinds, seed, found)
    if game.rules.repeats:
        found[:, REVERSIBLE] = 0
    return found


@kernel
def _find_all(walker: _Walker, kinds: Words, seed: int, found: WordGrid) -> None:
    for index in range(len(kinds)):
        seed = mix(seed, index)
        while not _walk(walker, kinds[index], seed):
            seed = mix(seed, -1)
        copy_words(found[index], walker.states[0])


@inline_kernel
def _walk(walker: _Walker, kind: int, seed: int) -> bool:
    """Play a random number of random moves, and go on to the first position that will do."""
    state, moves, least = walker.states[0], walker.moves[0], random_below(seed, LONGEST_WALK)
    walker.rules.start(state, seed)
    for ply in range(LONGEST_WALK):
        count = walker.rules.legal_moves(state, moves)
        if count == 0 or walker.rules.is_drawn(state):
            return False
        if kind == USUAL or (ply >= least and _is_of_kind(walker, kind, count)):
            return True
        walker.rules.play(state, moves[random_below(mix(seed, ply), count)])
    return False


@inline_kernel
def _is_of_kind(walker: _Walker, kind: int, count: int) -> bool:
    if kind == ANY:
        return True
    mates = _count_mates(walker, 0)
    if kind != MATE_IN_TWO:
        return mates == (1 if kind == MATE_IN_ONE else 2)
    for index in range(0 if mates else count):
        _play(walker, 0, index)
        if _allows_mate_whatever_it_does(walker):
            return True
    return False


@inline_kernel
def _allows_mate_whatever_it_does(walker: _Walker) -> bool:
    replies = walker.rules.legal_moves(walker.states[1], walker.moves[1])
    for index in range(replies):
        _play(walker, 1, index)
        if not _count_mates(walker, 2):
            return False
    return replies > 0


@inline_kernel
def _count_mates(walker: _Walker, ply: int) -> int:
    rules, after, mates = walker.rules, walker.states[ply + 1], 0
    for index in range(rules.legal_moves(walker.states[ply], walker.moves[ply])):
        _play(walker, ply, index)
        over = rules.legal_moves(after, walker.moves[ply + 1]) == 0
        mates += over and rules.result(after) == walker.states[ply, MOVER]
    return mates


@inline_kernel
def _play(walker: _Walker, ply: int, index: int) -> None:
    copy_words(walker.states[ply + 1], walker.states[ply])
    walker.rules.play(walker.states[ply + 1], walker.moves[ply, index])
