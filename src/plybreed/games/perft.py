"""Counting move sequences: the standard test of a move generator's correctness and speed."""

import time
from typing import NamedTuple

import numpy as np

from plybreed.games.position import Position
from plybreed.games.rules import Rules
from plybreed.native import WordGrid, Words, bind, copy_words, inline_kernel, kernel
from plybreed.support.errors import check_range

MAX_DEPTH = 64
STEPS_PER_CALL = 1_000_000  # Python, and so Ctrl-C, gets a turn between calls


class Perft(NamedTuple):
    nodes: int
    seconds: float


class Walk(NamedTuple):
    """A depth-first walk that can stop and go on. Each array has an entry for each ply."""

    rules: Rules
    states: WordGrid
    moves: WordGrid
    untried: Words


def perft(position: Position, depth: int) -> Perft:
    """Count the sequences of exactly `depth` legal moves, on one thread with no hash table.

    As is usual, draws by repetition, by a counter or by lack of material do not end a sequence.
    """
    depth = check_range("The depth", depth, 0, MAX_DEPTH)
    if depth == 0:
        return Perft(1, 0.0)
    game = position.game
    walk = Walk(
        game.rules,
        np.tile(position.state(), (depth, 1)),
        np.zeros((depth, game.max_moves), np.int64),
        np.zeros(depth, np.int64),
    )
    walk.untried[0] = game.rules.legal_moves(walk.states[0], walk.moves[0])
    if depth == 1:
        return Perft(int(walk.untried[0]), 0.0)
    walk_on, ply, nodes = bind(_walk_on, walk), 0, 0
    started = time.perf_counter()
    while ply >= 0:
        ply, leaves = walk_on(ply)
        nodes += leaves
    return Perft(int(nodes), time.perf_counter() - started)


@kernel
def _walk_on(walk: Walk, ply: int) -> tuple[int, int]:
    """Return the ply reached, -1 when the walk is over, and the leaves counted on the way."""
    rules, states, moves, untried = walk.rules, walk.states, walk.moves, walk.untried
    leaves = steps = 0
    while steps < STEPS_PER_CALL:
        while ply >= 0 and untried[ply] == 0:
            ply -= 1
        if ply < 0:
            break
        state, child, replies = states[ply], states[ply + 1], moves[ply + 1]
        if ply + 2 == len(states):
            for move in moves[ply][: untried[ply]]:
                leaves += _list_replies(rules, state, move, child, replies)
            steps, untried[ply] = steps + untried[ply], 0
        else:
            untried[ply] -= 1
            untried[ply + 1] = _list_replies(rules, state, moves[ply, untried[ply]], child, replies)
            steps, ply = steps + 1, ply + 1
    return ply, leaves


@inline_kernel
def _list_replies(rules: Rules, state: Words, move: int, child: Words, replies: Words) -> int:
    copy_words(child, state)
    rules.play(child, move)
    return rules.legal_moves(child, replies)
