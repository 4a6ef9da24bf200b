"""Search with hidden information: guess the rest, search each guess, and average the chances.

Each guess is searched as if both sides could see it all. So the estimates count on finding the
right move in every case, and lean toward certainty. docs/performance.md says how far.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT, Evaluator
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game
from plybreed.games.secrets import Secrets, imagine
from plybreed.native import Floats, Ints, Words, copy_words, inline_kernel, kernel, mix
from plybreed.search import deepening
from plybreed.search.engine import (
    DEPTH,
    NODE_LIMIT,
    NODES,
    ROOT_MOVES,
    SCORE_ALL,
    STOPPED,
    Engine,
    new_engine,
)
from plybreed.search.limits import MAX_NODES, Limits
from plybreed.search.scores import is_decisive

USUAL_GUESSES, MOST_GUESSES = 32, 250
SUREST = 0.999  # a verdict's chance, since a score must be finite

# `tally`, for one turn
GUESSES, TOTAL_NODES, TOTAL_DEPTH, VERDICT = range(4)
CERTAIN = 4  # whether nothing is hidden, so that one search says all
PLANNED, NODES_EACH, MAX_DEPTH = 5, 6, 7
TALLY_FIELDS = 8


class Sampler(NamedTuple):
    engine: Engine
    secrets: Secrets
    plan: Words
    """A tally before its first guess."""
    tally: Words
    guess: Words
    scores: Words
    """By move, as are the next three: those of the latest guess."""
    chances: Floats
    """The sum over the guesses, with a draw as a half."""
    squares: Floats
    margins: Floats
    """The sum of the scores, which prefers the quicker of two sure wins."""


def new_sampler(
    game: Game, evaluator: Evaluator, limits: Limits, cancellation: Cancellation
) -> Sampler:
    plan, size = plan_turn(limits), game.max_moves
    return Sampler(
        new_engine(game, evaluator, limits, cancellation),
        game.secrets,
        plan,
        plan.copy(),
        np.zeros(game.state_size, np.int64),
        np.zeros(size, np.int64),
        *(np.zeros(size) for _ in range(3)),
    )


def plan_turn(limits: Limits) -> Words:
    """The nodes are shared out. More of them buy both more guesses and deeper searches."""
    plan, bounded = np.zeros(TALLY_FIELDS, np.int64), limits.nodes < MAX_NODES
    fitting = min(math.isqrt(limits.nodes) // 2 + 1, MOST_GUESSES) if bounded else USUAL_GUESSES
    plan[PLANNED] = limits.samples or fitting
    plan[NODES_EACH] = max(limits.nodes // plan[PLANNED], 1)
    plan[MAX_DEPTH] = limits.depth
    return plan


@kernel
def begin(sampler: Sampler, parameters: Ints) -> None:
    deepening.begin(sampler.engine, parameters)


@kernel
def choose(sampler: Sampler, state: Words, history: Words, moves: Words, seed: int) -> int:
    """A seat's `choose`. A forced move takes no search."""
    start_turn(sampler)
    while len(moves) > 1 and try_a_guess(sampler, state, history, moves, seed):
        pass
    return best_move(sampler, len(moves))


@kernel
def start_turn(sampler: Sampler) -> None:
    copy_words(sampler.tally, sampler.plan)
    sampler.chances.fill(0)
    sampler.squares.fill(0)
    sampler.margins.fill(0)


@kernel
def try_a_guess(sampler: Sampler, state: Words, history: Words, moves: Words, seed: int) -> bool:
    """Add one guess's chances for these moves, and return whether to go on."""
    tally, seed = sampler.tally, mix(seed, sampler.tally[GUESSES])
    copy_words(sampler.guess, state)
    tally[CERTAIN] = not imagine(sampler.secrets, sampler.guess, seed)
    deepening.set_position(sampler.engine, sampler.guess, history, moves, seed)
    nodes = tally[NODES_EACH] * (tally[PLANNED] if tally[CERTAIN] else 1)
    if not _score_moves(sampler, moves, nodes):
        return False
    for index in range(len(moves)):
        chance = (1 + math.tanh(sampler.scores[index] / (2 * UNIT))) / 2
        sampler.chances[index] += chance
        sampler.squares[index] += chance * chance
        sampler.margins[index] += sampler.scores[index]
    tally[GUESSES] += 1
    return not tally[CERTAIN] and tally[GUESSES] < tally[PLANNED]


@kernel
def best_move(sampler: Sampler, count: int) -> int:
    """Its index. Its chance goes into the tally too, as a score."""
    chances, margins, best = sampler.chances, sampler.margins, 0
    for index in range(1, count):
        if (chances[index], margins[index]) > (chances[best], margins[best]):
            best = index
    chance = min(max(chances[best] / max(sampler.tally[GUESSES], 1), 1 - SUREST), SUREST)
    sampler.tally[VERDICT] = round(UNIT * math.log(chance / (1 - chance)))
    return best


@inline_kernel
def _score_moves(sampler: Sampler, moves: Words, nodes: int) -> bool:
    """Deepen until the nodes run out or all is proven. One ply is searched whatever it takes."""
    engine, tally, status = sampler.engine, sampler.tally, sampler.engine.status
    copy_words(engine.root_moves, moves)
    status[ROOT_MOVES], status[SCORE_ALL], status[NODE_LIMIT] = len(moves), 1, MAX_NODES
    proven = False
    while not proven and status[DEPTH] < tally[MAX_DEPTH] and not status[STOPPED]:
        deepening.deepen(engine)
        status[NODE_LIMIT] = nodes
        proven = not status[STOPPED] and _keep_scores(sampler, moves)
    tally[TOTAL_NODES] += status[NODES]
    tally[TOTAL_DEPTH] += status[DEPTH]
    return bool(status[DEPTH] > 0)


@inline_kernel
def _keep_scores(sampler: Sampler, moves: Words) -> bool:
    """The engine has them in its own order. Returns whether each is a proven win or loss."""
    engine, proven = sampler.engine, True
    for place in range(len(moves)):
        proven &= is_decisive(engine.root_scores[place])
        for index in range(len(moves)):
            if moves[index] == engine.moves[0, place]:
                sampler.scores[index] = engine.root_scores[place]
    return proven
