"""Positions found by random play: any at all, or those with a forced win."""

from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.random_play import random_move
from plybreed.games.rules import CHANCE, MOVER, REVERSIBLE, Rules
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
from plybreed.support.errors import InputError

USUAL, ANY, MATE_IN_ONE, TWO_MATES_IN_ONE, MATE_IN_TWO = range(5)
LONGEST_WALK = 200  # plies
MOST_WALKS = 100_000  # for one start
DEEPEST = 3  # plies: of a mate in two


class _RandomWalk(NamedTuple):
    rules: Rules
    states: WordGrid
    """By ply from the position in hand, as are the moves."""
    moves: WordGrid
    weights: Words


def find_starts(game: Game, kinds: Words, seed: int) -> WordGrid:
    """A state of each of these kinds, with no past."""
    states, moves = (
        np.zeros((DEEPEST + 1, it), np.int64) for it in (game.state_size, game.max_moves)
    )
    walk = _RandomWalk(game.rules, states, moves, np.zeros(game.max_moves, np.int64))
    found = np.zeros((len(kinds), game.state_size), np.int64)
    if not bind(_find_all, walk)(kinds, seed, found):
        raise InputError(f"Random play finds no such start in {game}. Set starts.mates=0.")
    if game.rules.repeats:
        found[:, REVERSIBLE] = 0
    return found


@kernel
def _find_all(walk: _RandomWalk, kinds: Words, seed: int, found: WordGrid) -> bool:
    for index in range(len(kinds)):
        seed, walks = mix(seed, index), 0
        while not _walk(walk, kinds[index], seed):
            seed, walks = mix(seed, -1), walks + 1
            if walks == MOST_WALKS:
                return False
        copy_words(found[index], walk.states[0])
    return True


@inline_kernel
def _walk(walk: _RandomWalk, kind: int, seed: int) -> bool:
    """Play a random number of random moves, and go on to the first position that will do."""
    state, moves, least = walk.states[0], walk.moves[0], random_below(seed, LONGEST_WALK)
    walk.rules.start(state, seed)
    for ply in range(LONGEST_WALK):
        count = walk.rules.legal_moves(state, moves)
        if count == 0 or walk.rules.is_drawn(state):
            return False
        if kind == USUAL or (
            ply >= least and state[MOVER] != CHANCE and _is_of_kind(walk, kind, count)
        ):
            return True
        move = random_move(walk.rules, state, moves[:count], walk.weights, mix(seed, ply))
        walk.rules.play(state, move)
    return False


@inline_kernel
def _is_of_kind(walk: _RandomWalk, kind: int, count: int) -> bool:
    if kind == ANY:
        return True
    mates = _count_mates(walk, 0)
    if kind != MATE_IN_TWO:
        return mates == (1 if kind == MATE_IN_ONE else 2)
    for index in range(0 if mates else count):
        _play(walk, 0, index)
        if _allows_mate_whatever_it_does(walk):
            return True
    return False


@inline_kernel
def _allows_mate_whatever_it_does(walk: _RandomWalk) -> bool:
    replies = walk.rules.legal_moves(walk.states[1], walk.moves[1])
    for index in range(replies):
        _play(walk, 1, index)
        if not _count_mates(walk, 2):
            return False
    return replies > 0


@inline_kernel
def _count_mates(walk: _RandomWalk, ply: int) -> int:
    rules, after, mates = walk.rules, walk.states[ply + 1], 0
    for index in range(rules.legal_moves(walk.states[ply], walk.moves[ply])):
        _play(walk, ply, index)
        over = rules.legal_moves(after, walk.moves[ply + 1]) == 0
        mates += over and rules.result(after) == walk.states[ply, MOVER]
    return mates


@inline_kernel
def _play(walk: _RandomWalk, ply: int, index: int) -> None:
    copy_words(walk.states[ply + 1], walk.states[ply])
    walk.rules.play(walk.states[ply + 1], walk.moves[ply, index])
