"""Counting move sequences: the standard test of a move generator's correctness and speed."""

import time
from typing import NamedTuple

import numpy as np

from plybreed.errors import check_range
from plybreed.games.game import Position
from plybreed.games.rules import Rules
from plybreed.native import WordGrid, Words, kernel

MAX_DEPTH = 64
STEPS_PER_CALL = 1_000_000  # Python, and so Ctrl-C, gets a turn between calls


class Perft(NamedTuple):
    nodes: int
    seconds: float


class Walk(NamedTuple):
    """A depth-first walk that can stop and go on. Each array has an entry for each ply."""

    states: WordGrid
    moves: WordGrid
    untried: Words


def perft(position: Position, depth: int) -> Perft:
    """Count the sequences of exactly `depth` legal moves, on one thread with no hash table."""
    depth = check_range("The depth", depth, 0, MAX_DEPTH)
    game, first_moves = position.game, position.move_codes()
    if depth < 2:
        return Perft(len(first_moves) if depth else 1, 0.0)
    walk = Walk(
        np.tile(position.state(), (depth, 1)),
        np.zeros((depth, game.max_moves), np.int64),
        np.zeros(depth, np.int64),
    )
    walk.moves[0, : len(first_moves)] = first_moves
    walk.untried[0] = len(first_moves)
    ply, nodes = _walk_on(game.rules, walk, 0, 0)  # compiles before the clock starts
    started = time.perf_counter()
    while ply >= 0:
        ply, leaves = _walk_on(game.rules, walk, ply, STEPS_PER_CALL)
        nodes += leaves
    return Perft(int(nodes), time.perf_counter() - started)


@kernel
def _walk_on(rules: Rules, walk: Walk, ply: int, steps: int) -> tuple[int, int]:
    """Return the ply reached, -1 when the walk is over, and the leaves counted on the way."""
    states, moves, untried = walk
    leaves = 0
    for _ in range(steps):
        while ply >= 0 and untried[ply] == 0:
            ply -= 1
        if ply < 0:
            break
        untried[ply] -= 1
        parent, child = states[ply], states[ply + 1]
        for word in range(len(child)):
            child[word] = parent[word]
        rules.play(rules.tables, child, moves[ply, untried[ply]])
        count = rules.legal_moves(rules.tables, child, moves[ply + 1])
        if ply + 2 == len(states):
            leaves += count
        else:
            ply += 1
            untried[ply] = count
    return ply, leaves
