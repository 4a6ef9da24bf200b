"""Positions from seeded random games, from which to learn what is usual in a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.returns import fill_returns, fill_win
from plybreed.games.rules import CHANCE, DRAW, MOVER, Rules, roll
from plybreed.native import Nothing, WordGrid, Words, bind, copy_words, kernel, mix, random_below

if TYPE_CHECKING:
    from plybreed.games.game import Game

GAMES, LONGEST = 64, 400
WHOLE_GAMES, FEWEST_WHOLE_GAMES, LONGEST_WHOLE_GAME, PLIES_IN_ALL = 256, 16, 2000, 10_000
ROUNDING = 1e-9

Rush = Callable[[Words, int, Words, Words], int]
"""(state, seed, moves, movers): make up to `len(moves)` random moves in one call, and list them.

Returns how many. It is for rules that are dear to call. The state that it leaves is short-lived.
"""


class RandomGame(NamedTuple):
    states: WordGrid
    """Each that a move was made from, and then the last."""
    moves: Words


class _Table(NamedTuple):
    rules: Rules
    moves: Words
    weights: Words


@kept_for_each_game
def random_games(game: Game) -> list[RandomGame]:
    """The same ones each time. Long ones are cut short."""
    return list(islice(play_at_random(game, LONGEST), min(GAMES, game.most_samples)))


def play_at_random(game: Game, longest: int) -> Iterator[RandomGame]:
    """Game after game, each of up to so many plies."""
    play = bind(_play, _Table(game.rules, *np.zeros((2, game.max_moves), np.int64)))
    states = np.zeros((min(game.max_plies, longest) + 1, game.state_size), np.int64)
    moves = np.zeros(len(states) - 1, np.int64)
    for seed in count():
        plies = play(seed, states, moves)
        yield RandomGame(states[: plies + 1].copy(), moves[:plies].copy())


def random_states(game: Game) -> WordGrid:
    return np.concatenate([each.states for each in random_games(game)])


@kept_for_each_game
def random_returns(game: Game) -> np.ndarray[Any, Any]:
    """By game and side. Long games are fewer, and a very long one is cut short."""
    rows, plies, most = [], 0, min(WHOLE_GAMES, game.most_samples)
    for states, played in islice(play_at_random(game, LONGEST_WHOLE_GAME), most):
        rows.append(returns_at(game, states[-1]))
        if (plies := plies + len(played)) > PLIES_IN_ALL and len(rows) >= FEWEST_WHOLE_GAMES:
            break
    return np.array(rows)


def returns_at(game: Game, state: Words) -> list[float]:
    """Of a game that ends there, or is cut short."""
    rules, moves = game.rules, np.zeros(game.max_moves, np.int64)
    result = DRAW if rules.legal_moves(state, moves) else rules.result(state)
    fill_returns(rules.stakes, state, result, returns := np.zeros(game.players))
    return list(returns.tolist())


def return_range(game: Game) -> tuple[float, float]:
    """The least and the most that a side gets, which differ. Good play may score far more."""
    if game.has_scores:
        returns = random_returns(game)
    else:
        returns = np.zeros((game.players + 1, game.players))
        for winner in range(game.players):
            fill_win(np.array(game.teams), winner, returns[winner])
    low, high = float(returns.min()), float(returns.max())
    return low, high if high > low else low + 1


def has_opposed_returns(game: Game) -> bool:
    """Whether, from one random game of two sides to another, their returns never rise together.

    Each must be seen to gain at the other's cost, since two partners may never score by luck.
    """
    returns = random_returns(game)
    changes = returns[:, None] - returns[None, :]
    rises = changes > ROUNDING * np.abs(returns).max()
    both_rise, is_at_a_cost = rises.all(axis=2), rises[:, :, 0] & rises[:, :, 1].T
    return bool(is_at_a_cost.any() and not both_rise.any())


@kernel
def random_move(rules: Rules, state: Words, moves: Words, weights: Words, seed: int) -> int:
    """One of `moves`, which are the legal ones. Dice keep their odds."""
    if state[MOVER] != CHANCE:
        return moves[random_below(seed, len(moves))]
    return moves[roll(weights[: rules.chances(state, moves, weights)], seed)]


def no_rush() -> Rush:
    return bind(_make_no_moves, Nothing())


@kernel
def _make_no_moves(_: Nothing, state: Words, seed: int, moves: Words, movers: Words) -> int:
    return 0


@kernel
def _play(table: _Table, seed: int, states: WordGrid, played: Words) -> int:
    rules = table.rules
    rules.start(states[0], seed)
    for ply in range(len(played)):
        moves = table.moves[: rules.legal_moves(states[ply], table.moves)]
        if len(moves) == 0 or rules.is_drawn(states[ply]):
            return ply
        played[ply] = random_move(rules, states[ply], moves, table.weights, mix(seed, ply))
        copy_words(states[ply + 1], states[ply])
        rules.play(states[ply + 1], played[ply])
    return len(played)
