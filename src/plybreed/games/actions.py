"""Moves as a fixed range of whole numbers, as reinforcement learning and policy heads want them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.random_play import random_states
from plybreed.games.rules import CHANCE, MOVER, Rules
from plybreed.native import WordGrid, Words, bind, kernel
from plybreed.support.errors import InputError

MOST_ACTIONS = 8191  # prime, so that fields which are packed into a move seldom collide
MOVES_AT_ONCE = 16_000  # so few that they stay in the processor's cache


@kept_for_each_game
def action_count(game: Game) -> int:
    """Enough for each move that random games meet to keep its own number, if that is small."""
    numbers, moves = {0}, np.zeros(game.max_moves, np.int64)
    for state in random_states(game) if game.has_own_numbers else ():
        if state[MOVER] != CHANCE:
            numbers.update(moves[: game.rules.legal_moves(state, moves)].tolist())
    return max(min(max(numbers) + 1 - min(numbers), MOST_ACTIONS), game.fewest_actions)


def legal_actions(position: Position, count: int) -> dict[int, int]:
    """Each legal move's code, by its action. One whose action is taken gets the next free one."""
    game, moves = position.game, position.move_codes()
    if len(moves) > count:
        raise InputError(
            f"{position!r} has more moves than the {count:,} actions that random games call for. "
            "Set MAX_MOVES in the game's file."
        )
    numbers = game.actions_of(moves, max(position.mover, 0)) % count
    wanted = list(zip(numbers.tolist(), moves.tolist(), strict=True))
    if len(actions := dict(reversed(wanted))) == len(moves):
        return actions
    for action, code in [it for it in wanted if actions[it[0]] != it[1]]:
        while action in actions:
            action = (action + 1) % count
        actions[action] = code
    return actions


def played_actions(game: Game, states: WordGrid, moves: Words) -> Words:
    """The action of each move, which is legal in its state."""
    count, sides = action_count(game), states[:, MOVER]
    actions = game.actions_of(moves, sides) % count
    for row in _contested(game, states, actions, count):
        legal = legal_actions(Position(game, states[row].copy()).played_on(), count)
        actions[row] = next(action for action, move in legal.items() if move == moves[row])
    return actions


def _contested(game: Game, states: WordGrid, actions: Words, count: int) -> Iterator[int]:
    """The rows in which another legal move wants that action too, or there are too many."""
    list_each, done = bind(_list_each, _Lister(game.rules, game.max_moves)), 0
    legal, counts = np.empty(game.max_moves + MOVES_AT_ONCE, np.int64), np.zeros_like(actions)
    while done < len(states):
        rows = slice(done, done + list_each(states[done:], legal, counts[done:]))
        own, ends = counts[rows], counts[rows].cumsum()
        wanted = game.actions_of(legal[: ends[-1]], states[rows, MOVER].repeat(own))
        if not 0 <= wanted.min() <= wanted.max() < count:
            wanted = wanted % count
        claims = np.add.reduceat(wanted == actions[rows].repeat(own), ends - own, dtype=np.int32)
        yield from (done + np.flatnonzero((claims > 1) | (own > count))).tolist()
        done = rows.stop


class _Lister(NamedTuple):
    rules: Rules
    max_moves: int


@kernel
def _list_each(lister: _Lister, states: WordGrid, moves: Words, counts: Words) -> int:
    """Their legal moves, end to end. Returns how many of the states it had room for."""
    used = 0
    for row in range(len(states)):
        if used + lister.max_moves > len(moves):
            return row
        counts[row] = lister.rules.legal_moves(states[row], moves[used : used + lister.max_moves])
        used += counts[row]
    return len(states)
