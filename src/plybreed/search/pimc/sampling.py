"""Drawing determinizations, and scoring every move in each with alpha-beta."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.chances import chance_of, score_of
from plybreed.brains.seats import UNIT, Evaluator
from plybreed.games.game import Game
from plybreed.games.observations import Observer, determinize
from plybreed.native import Floats, Ints, Words, copy_words, inline_kernel, kernel, mix
from plybreed.search.alpha_beta import deepening, linear_scores
from plybreed.search.alpha_beta.thread import Thread, new_thread
from plybreed.search.limits import MAX_NODES, Limits
from plybreed.search.scores import is_decisive
from plybreed.support.cancellation import Cancellation

USUAL_SAMPLES, MOST_SAMPLES = 32, 250
SUREST = 0.999  # of the chances that a score can show


class Plan(NamedTuple):
    """For one turn. Each is a single word."""

    samples: Words
    nodes_each: Words
    depth: Words


class Totals(NamedTuple):
    """Over this turn's samples. All but the last three are single words."""

    samples: Words
    nodes: Words
    depth: Words
    certain: Words
    """Whether nothing is hidden, so that one search says all."""
    log_odds: Words
    """Of the best move's chance, as a score."""
    chances: Floats
    """By move, as are the next two. A draw is a half."""
    squares: Floats
    scores: Floats
    """Which prefer the quicker of two sure wins."""


class Sampler(NamedTuple):
    thread: Thread
    observer: Observer
    plan: Plan
    totals: Totals
    determinization: Words
    scores: Words
    """By move, in the latest determinization."""


def new_sampler(
    game: Game, evaluator: Evaluator, limits: Limits, cancellation: Cancellation
) -> Sampler:
    plan = Plan(*np.zeros((3, 1), np.int64))
    plan_turn(plan, limits)
    totals = Totals._make([*np.zeros((5, 1), np.int64), *np.zeros((3, game.max_moves))])
    buffers = (np.zeros(size, np.int64) for size in (game.state_size, game.max_moves))
    thread = new_thread(game, evaluator, limits, cancellation)
    return Sampler(thread, game.observer, plan, totals, *buffers)


def plan_turn(plan: Plan, limits: Limits) -> None:
    """The nodes are shared out. More of them buy both more samples and deeper searches."""
    fitting = min(math.isqrt(limits.nodes) // 2 + 1, MOST_SAMPLES)
    plan.samples[0] = limits.samples or (fitting if limits.nodes < MAX_NODES else USUAL_SAMPLES)
    plan.nodes_each[0], plan.depth[0] = max(limits.nodes // plan.samples[0], 1), limits.depth


@kernel
def begin(sampler: Sampler, parameters: Ints) -> None:
    deepening.begin(sampler.thread, parameters)


@kernel
def choose(sampler: Sampler, state: Words, history: Words, moves: Words, seed: int) -> int:
    """A seat's `choose`. A forced move takes no search."""
    start_turn(sampler)
    while len(moves) > 1 and add_sample(sampler, state, history, moves, seed):
        pass
    return best_move(sampler, len(moves))


@kernel
def start_turn(sampler: Sampler) -> None:
    totals = sampler.totals
    totals.samples[0] = totals.nodes[0] = totals.depth[0] = totals.certain[0] = 0
    for sums in (totals.chances, totals.squares, totals.scores):
        sums.fill(0)


@kernel
def add_sample(sampler: Sampler, state: Words, history: Words, moves: Words, seed: int) -> bool:
    """Add one determinization's chances for these moves, and return whether to go on."""
    plan, totals, seed = sampler.plan, sampler.totals, mix(seed, sampler.totals.samples[0])
    copy_words(sampler.determinization, state)
    totals.certain[0] = certain = not determinize(sampler.observer, sampler.determinization, seed)
    deepening.set_position(sampler.thread, sampler.determinization, history, moves, seed)
    if not _score_moves(sampler, moves, plan.nodes_each[0] * (plan.samples[0] if certain else 1)):
        return False
    for index in range(len(moves)):
        chance = _chance_to_win(sampler, sampler.scores[index])
        totals.chances[index] += chance
        totals.squares[index] += chance * chance
        totals.scores[index] += sampler.scores[index]
    totals.samples[0] += 1
    return not certain and totals.samples[0] < plan.samples[0]


@kernel
def best_move(sampler: Sampler, count: int) -> int:
    """Returns its index, and sets the log odds."""
    chances, scores, best = sampler.totals.chances, sampler.totals.scores, 0
    for index in range(1, count):
        if (chances[index], scores[index]) > (chances[best], scores[best]):
            best = index
    chance = chances[best] / max(sampler.totals.samples[0], 1)
    sampler.totals.log_odds[0] = score_of(chance, SUREST)
    return best


@inline_kernel
def _chance_to_win(sampler: Sampler, score: int) -> float:
    if sampler.thread.settings.has_chance:
        return linear_scores.chance_to_win(score)
    return chance_of(score / UNIT)


@inline_kernel
def _score_moves(sampler: Sampler, moves: Words, nodes: int) -> bool:
    """Deepen until the nodes run out or all is proven. One ply is searched whatever it takes."""
    root, proven = sampler.thread.root, False
    copy_words(root.moves, moves)
    root.move_count[0], root.score_all[0], root.node_limit[0] = len(moves), 1, MAX_NODES
    while not proven and root.depth[0] < sampler.plan.depth[0] and not root.stopped[0]:
        deepening.deepen(sampler.thread)
        root.node_limit[0], proven = nodes, True
        for index in range(0 if root.stopped[0] else len(moves)):
            sampler.scores[index] = deepening.root_score(sampler.thread, moves[index])
            proven &= is_decisive(sampler.scores[index])
    sampler.totals.nodes[0] += root.nodes[0]
    sampler.totals.depth[0] += root.depth[0]
    return bool(root.depth[0] > 0)
