"""Positions from seeded random games, from which to learn what is usual in a game."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.rules import CHANCE, MOVER, Rules, roll
from plybreed.native import WordGrid, Words, bind, copy_words, kernel, mix, random_below

GAMES, LONGEST = 64, 400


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
    return list(islice(play_at_random(game, LONGEST), GAMES))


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


@kernel
def random_move(rules: Rules, state: Words, moves: Words, weights: Words, seed: int) -> int:
    """One of `moves`, which are the legal ones. Dice keep their odds."""
    if state[MOVER] != CHANCE:
        return moves[random_below(seed, len(moves))]
    return moves[roll(weights[: rules.chances(state, moves, weights)], seed)]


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
