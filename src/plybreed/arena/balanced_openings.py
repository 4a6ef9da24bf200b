"""Balanced openings: of a few random ones, a pair plays the one that a search finds most level.

A random opening is often decided already. Both games of its pair then go to the same side,
whoever plays it, which tells nothing and draws the score toward a half.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.arena import loop
from plybreed.arena.results import LAST_STATE, PLIES
from plybreed.brains.brain import NO_SCORE, UNIT, Seat
from plybreed.games.game import Game, kept_for_each_game
from plybreed.native import Ints, Words, bind, inline_kernel, kernel
from plybreed.players.built_in import built_in_for
from plybreed.players.loading import load_player
from plybreed.players.strategy import MoveScoring, Strategy

CANDIDATES = 12
LEVEL_ENOUGH = UNIT // 5  # so that no more candidates are tried
DECIDED = 1 << 62
JUDGE_NODES = {"champion": (1000, 30), "mcts": (200, 30)}  # in full, and at a glance


class _Chooser(NamedTuple):
    trial: loop.Loop
    """Its seats pause, and nobody sees its games."""
    judge: Seat
    parameters: Ints
    result: Words
    last_entry: Words
    """What decided the last choice, which the pair's other game need not make again."""
    last_choice: Words


def judge_for(game: Game, a: Strategy, b: Strategy) -> Strategy:
    """Players that do not search miss a deep lead, and finding it would outlast their games."""
    return _judges(game)[isinstance(a, MoveScoring) and isinstance(b, MoveScoring)]


@kept_for_each_game
def _judges(game: Game) -> list[Strategy]:
    name = "champion" if "champion" in built_in_for(game) else "mcts"
    return [load_player(f"{name},nodes={nodes}", game).strategy for nodes in JUDGE_NODES[name]]


def new_chooser(trial: loop.Loop, judge: Seat, parameters: Ints) -> Callable[[Words, int], int]:
    result, last_entry = np.zeros(LAST_STATE, np.int64), np.full(2, -1, np.int64)
    return bind(
        _choose, _Chooser(trial, judge, parameters, result, last_entry, np.zeros(1, np.int64))
    )


@kernel
def _choose(chooser: _Chooser, entry: Words, number: int) -> int:
    seed, least = loop.opening_seed(entry[loop.SEED], number), DECIDED
    last, plies = chooser.last_entry, entry[loop.OPENING_PLIES]
    if last[0] == seed and last[1] == plies and len(entry) == loop.START:
        return chooser.last_choice[0]
    last[0], last[1], chooser.last_choice[0] = seed, plies, 0
    chooser.judge.begin(chooser.parameters)
    for candidate in range(CANDIDATES):
        chooser.result.fill(0)
        loop.play_opening(chooser.trial, entry, number - number % 2, candidate, chooser.result)
        lead = _lead(chooser, entry, number - number % 2)
        if lead < least:
            least, chooser.last_choice[0] = lead, candidate
        if least <= LEVEL_ENOUGH:
            break
    return chooser.last_choice[0]


@inline_kernel
def _lead(chooser: _Chooser, entry: Words, number: int) -> int:
    """How far either side is ahead, at the first position that leaves a player a choice."""
    trial, judge = chooser.trial, chooser.judge
    while loop.play_on(trial, entry, number, chooser.result) == loop.PAUSED:
        count = trial.rules.legal_moves(trial.state, trial.moves)
        if count > 1:
            state = trial.determinization if trial.hides_information else trial.state
            judge.choose(state, trial.history, trial.moves[:count], chooser.result[PLIES])
            return abs(judge.search_score[0])
        loop.follow_move(trial, trial.moves[0], NO_SCORE, chooser.result)
    return DECIDED
