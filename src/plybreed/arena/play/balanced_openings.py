"""Balanced openings: of a few random ones, a pair plays the one that a search finds most level.

A random opening is often decided already. Both games of its pair then go to the same side,
whoever plays it, which tells nothing and draws the score toward a half.

The judge may do a share of the work that the pair's games will take, so the quickest games have
none. Players with a clock search deeply, and find out many of the openings that only look level.
Their games may be long enough to pay for more candidates, and for a second, deeper judge.

Every pair has candidates of its own, so the pairs stay independent however they are judged.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.effort import size_of, steps_in_pair
from plybreed.arena.play.results import PLIES, last_state_column
from plybreed.brains.brain import Brain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.seats import NO_SCORE, UNIT, Seat
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.native import Ints, Words, bind, inline_kernel, kernel
from plybreed.players.built_in import built_in_brain, built_in_for
from plybreed.players.options import Options
from plybreed.players.searchers import brain_strategy
from plybreed.players.strategy import Strategy

CANDIDATES, CANDIDATES_FOR_TWO_JUDGES = 12, 200
LEVEL_ENOUGH = UNIT // 5  # so that no more candidates are tried
WORTH_A_SECOND_LOOK, SECOND_LOOKS = 2 * LEVEL_ENOUGH, 12
UNCONFIRMED, DECIDED = 1 << 40, 1 << 62
USUAL_NODES, SIMULATIONS, SECOND_NODES = 1000, 200, 50_000  # at most, of a champion or by playouts
FEWEST_NODES, FEWEST_SECOND_NODES = 25, 10_000
SHARE, CHAMPION_NODE_STEPS = 1 / 5, 6


class _Chooser(NamedTuple):
    trial: loop.Loop
    """Its seats pause, and nobody sees its games."""
    judge: Seat
    second_judge: Seat
    has_second: bool
    parameters: Ints
    result: Words
    last_entry: Words
    """What decided the last choice, which the pair's other game need not make again."""
    last_choice: Words


@kept_for_each_game
def usual_judge(game: Game) -> Brain:
    return built_in_brain("champion" if "champion" in built_in_for(game) else "mcts", game)


def judges_for(
    game: Game, a: Strategy, b: Strategy, brain: Brain | None = None
) -> tuple[Strategy, ...]:
    """The strongest that these players' games pay for, even if every candidate is tried."""
    if not game.is_plain_duel:  # elsewhere no one number says how level a position is
        return ()
    by_playouts = isinstance(brain, PlayoutBrain) if brain else "champion" not in built_in_for(game)
    node_steps = size_of(game).playout if by_playouts else CHAMPION_NODE_STEPS
    nodes = SHARE * steps_in_pair(game, a, b) / node_steps
    second = _halved_to(SECOND_NODES, nodes / 2 / SECOND_LOOKS)
    if a.timed and b.timed and not by_playouts and second >= FEWEST_SECOND_NODES:
        efforts = [_halved_to(USUAL_NODES, nodes / 2 / CANDIDATES_FOR_TWO_JUDGES), second]
    else:
        efforts = [_halved_to(SIMULATIONS if by_playouts else USUAL_NODES, nodes / CANDIDATES)]
    return tuple(
        _judge(game, brain or usual_judge(game), it) for it in efforts if it >= FEWEST_NODES
    )


def _halved_to(nodes: int, most: float) -> int:
    """So that players who differ a little share their judges."""
    while nodes > most:
        nodes //= 2
    return nodes


@kept_for_each_game
def _judge(game: Game, brain: Brain, nodes: int) -> Strategy:
    return brain_strategy("the judge", brain, Options(nodes=str(nodes)), game)


def new_chooser(
    trial: loop.Loop, judges: Sequence[Seat], parameters: Ints
) -> Callable[[Words, int], int]:
    """The one or two judges have the same brain."""
    result = np.zeros(last_state_column(len(trial.seats)), np.int64)
    memory = result, np.full(2, -1, np.int64), np.zeros(1, np.int64)
    return bind(
        _choose, _Chooser(trial, judges[0], judges[-1], len(judges) > 1, parameters, *memory)
    )


@kernel
def _choose(chooser: _Chooser, entry: Words, number: int) -> int:
    seed = loop.opening_seed(entry[loop.SEED], number, 2)
    last, plies = chooser.last_entry, entry[loop.OPENING_PLIES]
    if last[0] != seed or last[1] != plies or len(entry) != loop.START:
        last[0], last[1] = seed, plies
        chooser.last_choice[0] = _most_level(chooser, entry, number - number % 2)
    return chooser.last_choice[0]


@inline_kernel
def _most_level(chooser: _Chooser, entry: Words, number: int) -> int:
    best, least, second_looks = 0, DECIDED, 0
    chooser.judge.begin(chooser.parameters)
    if chooser.has_second:
        chooser.second_judge.begin(chooser.parameters)
    for candidate in range(CANDIDATES_FOR_TWO_JUDGES if chooser.has_second else CANDIDATES):
        lead = _lead(chooser, chooser.judge, entry, number, candidate)
        if chooser.has_second and lead <= WORTH_A_SECOND_LOOK:
            lead = _lead(chooser, chooser.second_judge, entry, number, candidate)
            second_looks += 1
        elif chooser.has_second:
            lead += UNCONFIRMED
        if lead < least:
            best, least = candidate, lead
        if least <= LEVEL_ENOUGH or second_looks == SECOND_LOOKS:
            break
    return best


@kernel
def _lead(chooser: _Chooser, judge: Seat, entry: Words, number: int, candidate: int) -> int:
    """How far either side is ahead, at the first position that leaves a player a choice."""
    trial = chooser.trial
    chooser.result.fill(0)
    loop.play_opening(trial, entry, number, candidate, chooser.result)
    while loop.play_on(trial, entry, number, chooser.result) == loop.PAUSED:
        count = trial.rules.legal_moves(trial.state, trial.moves)
        if count > 1:
            state = trial.determinization if trial.hides_information else trial.state
            judge.choose(state, trial.history, trial.moves[:count], chooser.result[PLIES])
            return abs(judge.search_score[0])
        loop.follow_move(trial, trial.moves[0], NO_SCORE, chooser.result)
    return DECIDED
