"""A rough count of the work in a game, from its rules and its players' limits.

It is counted in *steps*, each of which is what a random move takes. Nothing is timed, so whatever
is decided by it is the same on every machine.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Offer
from plybreed.brains.uniform import UniformBrain
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.players.searching import LimitedSearch, TreeSearch
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.search.limits import MAX_DEPTH

GAMES_SURVEYED, POSITIONS_SURVEYED = 8, 100
MOST_TURNS, MOST_BRANCHES = 50, 30  # good players end a long game early, and prune a wide one
EXTRA_BRANCHES = 3  # since alpha-beta saves least in a narrow game
NODE_STEPS, SCORING_STEPS = 1.5, 2
HOSTED_STEPS, HOSTED_NODE_STEPS = 300, 20  # for a move and a node, outside the compiled loop
STEPS_A_SECOND, INTERPRETED_STEPS_A_SECOND = 2_000_000, 20_000


class Size(NamedTuple):
    """Of a usual game."""

    turns: float
    branches: float
    playout: float
    """The steps from the middle of a random game to its end."""


@kept_for_each_game
def size_of(game: Game) -> Size:
    games = random_games(game)[:GAMES_SURVEYED]
    states, room = (
        np.concatenate([it.states[:-1] for it in games]),
        np.zeros(game.max_moves, np.int64),
    )
    turns = states[states[:, MOVER] != CHANCE]
    counts = [
        game.rules.legal_moves(it, room) for it in turns[:: len(turns) // POSITIONS_SURVEYED + 1]
    ]
    branches = min(sum(counts) / max(len(counts), 1) + EXTRA_BRANCHES, MOST_BRANCHES)
    return Size(
        min(len(turns) / len(games), MOST_TURNS), branches, len(states) / len(games) / 2 + 1
    )


def steps_in_pair(game: Game, a: Strategy, b: Strategy) -> float:
    """Those of two games between them."""
    return size_of(game).turns * (_steps_a_move(game, a) + _steps_a_move(game, b))


def _steps_a_move(game: Game, strategy: Strategy) -> float:
    size = size_of(game)
    if isinstance(strategy, MoveScoring):
        return 1 if isinstance(strategy.brain, UniformBrain) else SCORING_STEPS * size.branches
    if isinstance(strategy, TreeSearch) and Offer.VALUE not in strategy.brain.offers:
        return _steps_within(game, strategy.limits, min(size.playout, MOST_TURNS))
    if isinstance(strategy, LimitedSearch):
        return _steps_within(game, strategy.limits, NODE_STEPS)
    hosting = 1 if game.is_interpreted else HOSTED_STEPS
    if inner := getattr(strategy, "strategy", None) or getattr(strategy, "search", None):
        return max(_steps_a_move(game, inner), hosting)  # as with a book
    steps = _steps_within(game, getattr(strategy, "limits", None), HOSTED_NODE_STEPS)
    return hosting + (steps if steps < math.inf else 0)


def _steps_within(game: Game, limits: object, node_steps: float) -> float:
    """Those of a move, by the tightest of whichever limits there are."""
    size, depth = size_of(game), getattr(limits, "depth", MAX_DEPTH)
    nodes = 2 * size.branches ** ((depth + 1) / 2) if depth < MAX_DEPTH else math.inf
    seconds = getattr(limits, "seconds", None) or math.inf
    if clock := getattr(limits, "clock", None):
        seconds = min(seconds, clock.base / size.turns + clock.increment)
    rate = INTERPRETED_STEPS_A_SECOND if game.is_interpreted else STEPS_A_SECOND
    return float(min(node_steps * min(nodes, getattr(limits, "nodes", math.inf)), rate * seconds))
