"""Something to play for, in a game that random play never wins.

There every result is the same, and so teaches nothing. Each side is then also rewarded for making
true what random play reaches late or never, such as a piece on the far side of the board. That
leads self-play to its first wins, which are worth more than any novelty.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.inputs import Encoder, Inputs
from plybreed.games.game import Game
from plybreed.games.random_play import random_move
from plybreed.games.returns import fill_returns
from plybreed.games.rules import MOVER, Rules
from plybreed.native import Floats, SingleGrid, Singles, WordGrid, Words, bind, kernel, mix

TRIAL_GAMES = 40  # that must all end alike
PLIES, LONGEST = 400_000, 2000  # of random play, in all and in one game
OWN_SHARE = 0.8  # an input is a side's own if its moves turn it on so much of the time
MOST_WORTH = 0.5  # of the network's unit of returns
HORIZON = 7  # turns of each side, over which a value averages the novelty to come


class Novelty(NamedTuple):
    """Each is by side, and then by input as that side sees it: the planes, and the scalars."""

    lateness: SingleGrid
    """From 0 to 1: how late random games first turn it on, on a logarithmic scale."""
    is_own: SingleGrid


class Judge(NamedTuple):
    encoder: Encoder
    novelty: Novelty
    seen: Singles
    planes: SingleGrid
    scalars: Singles
    """These two are views into `seen`."""


def new_judge(inputs: Inputs, game: Game, novelty: Novelty | None) -> Judge:
    on_board, nothing = inputs.cells * inputs.planes, np.zeros((0, 0), np.float32)
    seen = np.zeros(on_board + inputs.scalars, np.float32)
    views = seen[:on_board].reshape(inputs.cells, inputs.planes), seen[on_board:]
    return Judge(inputs.new_encoder(game), novelty or Novelty(nothing, nothing), seen, *views)


@kernel
def judge_novelty(judge: Judge, state: Words, standings: Floats) -> None:
    """By side: the mean lateness of its own inputs that are on."""
    for side in range(len(judge.novelty.lateness)):
        judge.encoder.position(state, side, judge.planes, judge.scalars)
        total = count = 0.0
        for index in range(len(judge.seen)):
            own = float(judge.seen[index] * judge.novelty.is_own[side, index])
            total, count = total + own * float(judge.novelty.lateness[side, index]), count + own
        standings[side] = MOST_WORTH * total / max(count, 1.0)


class _Survey(NamedTuple):
    rules: Rules
    judge: Judge
    longest: int
    state: Words
    moves: Words
    weights: Words
    returns: Floats
    was_on: WordGrid
    """By side and input, as are the rest."""
    first_on: WordGrid
    """The ply, in the latest game."""
    turned_on: WordGrid
    turned_on_by_side: WordGrid


def novelty_for(inputs: Inputs, game: Game, max_plies: int) -> Novelty | None:
    """None if random games end in different ways, which is nearly always."""
    judge, longest = new_judge(inputs, game, None), min(game.max_plies, max_plies, LONGEST)
    survey = _Survey._make(
        [
            *(game.rules, judge, longest, np.zeros(game.state_size, np.int64)),
            *np.zeros((2, game.max_moves), np.int64),
            np.zeros(game.players),
            *np.zeros((4, game.players, len(judge.seen)), np.int64),
        ]
    )
    play, endings, plies = bind(_play, survey), set[bytes](), 0
    lateness, games = np.zeros(survey.first_on.shape), 0
    while games < TRIAL_GAMES or plies < PLIES:
        plies, games = plies + max(play(games), longest // 10, 100), games + 1
        endings.add(survey.returns.tobytes())
        if len(endings) > 1:
            return None
        lateness += np.log1p(survey.first_on) / np.log1p(2 * longest)
    is_own = survey.turned_on_by_side >= OWN_SHARE * survey.turned_on
    is_own &= (survey.turned_on > 0) | (lateness > 0)
    return Novelty((lateness / games).astype(np.float32), is_own.astype(np.float32))


@kernel
def _play(survey: _Survey, seed: int) -> int:
    """A random game. Returns its length."""
    rules, state, judge, mover = survey.rules, survey.state, survey.judge, -1
    rules.start(state, seed)
    survey.first_on.fill(2 * survey.longest)
    survey.returns.fill(0)
    for ply in range(survey.longest):
        for side in range(len(survey.returns)):
            judge.encoder.position(state, side, judge.planes, judge.scalars)
            for index in range(len(judge.seen)):
                is_on = judge.seen[index] > 0.5
                if is_on and not (ply and survey.was_on[side, index]):
                    survey.first_on[side, index] = min(survey.first_on[side, index], ply)
                    survey.turned_on[side, index] += ply > 0
                    survey.turned_on_by_side[side, index] += mover == side
                survey.was_on[side, index] = is_on
        moves, mover = survey.moves[: rules.legal_moves(state, survey.moves)], state[MOVER]
        if len(moves) == 0:
            fill_returns(rules.stakes, state, rules.result(state), survey.returns)
        if len(moves) == 0 or rules.is_drawn(state):
            return ply
        rules.play(state, random_move(rules, state, moves, survey.weights, mix(seed, ply)))
    if rules.stakes.has_scores:
        rules.stakes.scores(state, survey.returns)
    return survey.longest
