"""The line of play that a walk through a game has followed, and how large such a walk would be."""

from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.information import Recall, new_memory, new_recall, note_move
from plybreed.games.returns import fill_returns
from plybreed.games.rules import CHANCE, HISTORY_LENGTH, MOVER, ONGOING, judge, position_key
from plybreed.native import Floats, WordGrid, Words, bind, copy_words, kernel, mix, random_below

MOST_PLIES = 2000
PROBES, FEW_PROBES = 1000, 50
ENDLESS = 1e18  # a count of nodes that stands for any greater one

FloatGrid = np.ndarray[tuple[int, int], np.dtype[np.float64]]


class Line(NamedTuple):
    """Each grid has a row for each ply."""

    recall: Recall
    states: WordGrid
    memories: WordGrid
    moves: WordGrid
    weights: WordGrid
    """Those of the moves, where CHANCE is to move."""
    history: Words
    returns: Floats
    """Of the game that ended last."""


class Survey(NamedTuple):
    """Estimates from random games (Knuth, 1975). A lopsided tree is mostly underrated."""

    nodes: float
    sampled_nodes: float
    """With every move of one side's, and only one of the others' and of chance."""
    deals: bool
    """Whether the start depends on its seed."""


def new_line(game: Game) -> Line:
    plies = min(game.max_plies, MOST_PLIES) + 1
    widths = game.state_size, len(new_memory(game)), game.max_moves, game.max_moves
    states, memories, moves, weights = (np.zeros((plies, it), np.int64) for it in widths)
    history, returns = np.zeros(HISTORY_LENGTH, np.int64), np.zeros(game.players)
    return Line(new_recall(game), states, memories, moves, weights, history, returns)


@kept_for_each_game
def survey(game: Game) -> Survey:
    probe, starts = bind(_probe, line := new_line(game)), set()
    counts = np.zeros((FEW_PROBES if game.is_interpreted else PROBES, 2))
    for number, row in enumerate(counts):
        probe(mix(0, number), number % game.players, row)
        if number < FEW_PROBES:
            starts.add(position_key(game.rules, line.states[0]))
    nodes, sampled_nodes = counts.mean(axis=0).tolist()
    return Survey(nodes, sampled_nodes, len(starts) > 1)


@kernel
def set_out(line: Line, seed: int) -> None:
    line.recall.rules.start(line.states[0], seed)
    line.memories[0].fill(0)


@kernel
def arrive(line: Line, ply: int) -> int:
    """List the moves, and return their count. Where the game is over it is 0, with `returns`."""
    rules, state = line.recall.rules, line.states[ply]
    if state[MOVER] == CHANCE:
        count = rules.chances(state, line.moves[ply], line.weights[ply])
    else:
        count = rules.legal_moves(state, line.moves[ply])
    result = judge(rules, state, line.history, count)
    if result == ONGOING:
        return count
    fill_returns(rules.stakes, state, result, line.returns)
    return 0


@kernel
def advance(line: Line, ply: int, index: int) -> None:
    """Fill the next ply with what follows a move. There must be a row for it."""
    state, memory, move = line.states[ply + 1], line.memories[ply + 1], line.moves[ply, index]
    copy_words(state, line.states[ply])
    copy_words(memory, line.memories[ply])
    note_move(memory, state[MOVER], move)
    line.recall.rules.play(state, move)


@kernel
def _probe(line: Line, seed: int, side: int, nodes: Floats) -> None:
    """Fill in both estimates from one game."""
    set_out(line, seed)
    nodes[0] = nodes[1] = width = sampled_width = 1.0
    for ply in range(len(line.states)):
        count = arrive(line, ply)
        if count == 0:
            return
        width = min(width * count, ENDLESS)
        sampled_width *= count if line.states[ply, MOVER] == side else 1
        nodes[0], nodes[1] = nodes[0] + width, nodes[1] + sampled_width
        if sampled_width >= ENDLESS or ply == len(line.states) - 1:
            break
        advance(line, ply, random_below(mix(seed, ~ply), count))
    nodes.fill(ENDLESS)
