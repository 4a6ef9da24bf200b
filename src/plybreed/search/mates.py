"""Mate search: whether a side can force a win within so many plies.

It tries every move and asks no evaluation, so what it finds is certain, and so is what it does not
find, unless it was stopped. Dice count as the defender's moves.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.rules import HISTORY_LENGTH, MOVER, ONGOING, REVERSIBLE, Rules, judge
from plybreed.native import WordGrid, Words, copy_words, inline_kernel, kernel, shared
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.stopwatch import Stopwatch, must_stop

LONGEST_MATE = MAX_DEPTH  # plies, after the first move


class MateSearch(NamedTuple):
    rules: Rules
    stopwatch: Stopwatch
    nodes: Words
    node_limit: Words
    """These two are single words."""
    history: Words
    states: WordGrid
    """By ply, as are the next two."""
    moves: WordGrid
    killers: Words
    """The last move to win there, or to escape. It is tried first."""


def new_mate_search(game: Game, stopwatch: Stopwatch) -> MateSearch:
    plies = LONGEST_MATE + 2
    sizes = 1, 1, HISTORY_LENGTH, (plies, game.state_size), (plies, game.max_moves), plies
    return MateSearch._make([game.rules, stopwatch, *(np.zeros(it, int) for it in sizes)])


@kernel
def set_position(search: MateSearch, state: Words, history: Words, node_limit: int) -> None:
    copy_words(search.states[0], state)
    if search.rules.repeats:
        copy_words(search.history, history)
    search.nodes[0], search.node_limit[0] = 0, node_limit
    search.killers.fill(0)


@kernel
def wins_after(search: MateSearch, move: int, winner: int, plies: int) -> bool:
    """Whether that side wins within so many plies after this move. One ply is never cut short."""
    root = int(np.int64(0))  # a literal would crash the cached recursion
    _play(search, root, move)
    return _wins(search, root + 1, winner, plies)


@kernel
def find_line(search: MateSearch, move: int, winner: int, plies: int) -> int:
    """Best play, where the quickest win takes exactly so many plies after this move.

    The line is left in `killers`. Returns its length, which falls short if the search is stopped.
    It spoils the position, which must be set again.
    """
    search.killers[0] = move
    for ply in range(1, plies + 1):
        _play(search, ply - 1, search.killers[ply - 1])
        state, left = search.states[ply], plies + 1 - ply
        _wins(search, ply, winner, left if state[MOVER] == winner else max(left - 1, 1))
        if is_stopped(search) and left > 1:
            return ply
        judge(search.rules, state, search.history, 1)  # which extends the history
    return plies + 1


@shared
def is_stopped(search: MateSearch) -> bool:
    return search.nodes[0] >= search.node_limit[0] or must_stop(search.stopwatch)


@kernel
def _wins(search: MateSearch, ply: int, winner: int, plies: int) -> bool:
    """From `states[ply]`. If there are plies left, `killers[ply]` becomes a move that shows it."""
    state, moves, history = search.states[ply], search.moves[ply], search.history
    search.nodes[0] += 1
    count, slot = search.rules.legal_moves(state, moves), state[REVERSIBLE] % HISTORY_LENGTH
    displaced = history[slot]
    result = judge(search.rules, state, history, count)
    won = result == winner
    if result == ONGOING and plies > 0 and (plies == 1 or not is_stopped(search)):
        attacks = state[MOVER] == winner
        _bring_forward(moves[:count], search.killers[ply])
        for move in moves[:count]:
            _play(search, ply, move)
            won = _wins(search, ply + 1, winner, plies - 1)
            search.killers[ply] = move if won == attacks else moves[0]
            if won == attacks:
                break
    history[slot] = displaced
    return won


@inline_kernel
def _play(search: MateSearch, ply: int, move: int) -> None:
    copy_words(search.states[ply + 1], search.states[ply])
    search.rules.play(search.states[ply + 1], move)


@inline_kernel
def _bring_forward(moves: Words, move: int) -> None:
    for index in range(len(moves)):
        if moves[index] == move:
            moves[0], moves[index] = move, moves[0]
