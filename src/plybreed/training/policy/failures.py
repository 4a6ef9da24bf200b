"""Measures of the ways in which NeuralChess went wrong, with play as in a match."""

from typing import NamedTuple

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import GameResult
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Words, derive_seed
from plybreed.players.searchers import strategy_for
from plybreed.training.policy.starts import MATE_IN_ONE, TWO_MATES_IN_ONE, find_starts

PUZZLES, GAMES = 200, 10


class Puzzle(NamedTuple):
    state: Words
    moves: Words
    mates: set[int]


def measure_failures(brain: PolicyBrain, arena: Arena, seed: int) -> dict[str, float]:
    game, player = arena.game, strategy_for(brain, arena.game)
    games = [Matchup(player, player, 1, seed, game.opening_plies, 2 * it) for it in range(GAMES)]
    repeated = [ended_by_repetition(game, result, 0) for result in arena.play(games)]
    return {
        "repetitions": float(np.mean(repeated)),
        "mates": _share_solved(brain, game, MATE_IN_ONE),
        "double_mates": _share_solved(brain, game, TWO_MATES_IN_ONE),
    }


def ended_by_repetition(game: Game, result: GameResult, max_plies: int) -> bool:
    """It did if it was drawn early, and its last position is no end without its past."""
    if not game.rules.repeats or result.points != 1 or result.plies == max_plies:
        return False
    return Position(game, result.last_state.copy()).outcome is None


def _share_solved(brain: PolicyBrain, game: Game, kind: int) -> float:
    seat, history, solved = brain.seat(game, 0), game.position().history(), 0
    for state, moves, mates in puzzles(game, kind):
        seat.begin(brain.parameters())
        solved += moves[seat.choose(state, history, moves, 0)] in mates
    return solved / PUZZLES


@kept_for_each_game
def puzzles(game: Game, kind: int) -> list[Puzzle]:
    """The same for every run, and from a seed that no training game has."""
    found = []
    for state in find_starts(game, np.full(PUZZLES, kind), derive_seed(0, "puzzles")):
        position = Position(game, state)
        ends = {code: position.after(code).outcome for code in position.move_codes().tolist()}
        mates = {code for code, end in ends.items() if end and end.winner is not None}
        found.append(Puzzle(state, position.move_codes(), mates))
    return found
