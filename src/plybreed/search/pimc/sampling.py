"""Drawing determinizations, and scoring every move in each with alpha-beta."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.chances import score_of
from plybreed.brains.estimates import in_units
from plybreed.brains.seats import Evaluator
from plybreed.games.game import Game
from plybreed.games.observations import Observer, determinize
from plybreed.games.rules import HISTORY_LENGTH, MOVER
from plybreed.native import Floats, Words, bind_all, copy_words, inline_kernel, kernel, mix
from plybreed.search.alpha_beta import deepening
from plybreed.search.alpha_beta.return_scores import EVEN
from plybreed.search.alpha_beta.thread import SearchThread, new_thread
from plybreed.search.interface import CompiledSearch, Report, Task, new_report, new_task
from plybreed.search.limits import MAX_NODES, Limits
from plybreed.search.scores import is_decisive
from plybreed.search.stopwatch import SOFT, is_past, new_stopwatch
from plybreed.support.cancellation import Cancellation

USUAL_SAMPLES, MOST_SAMPLES = 32, 250
NODES_PER_SECOND = 1_000_000  # a modest guess, which only says how to share out a time
SUREST = 0.999  # of the chances that a score can show


class SamplePlan(NamedTuple):
    """For one turn. The first four are single words."""

    samples: Words
    nodes_each: Words
    seed: Words
    move_count: Words
    state: Words
    history: Words
    moves: Words


class Totals(NamedTuple):
    """Over this turn's samples. All but the last three are single words."""

    samples: Words
    nodes: Words
    depth: Words
    certain: Words
    """Whether nothing is hidden, so that one search says all."""
    prospects: Floats
    """By move, as are the next two."""
    squares: Floats
    scores: Floats
    """Which prefer the quicker of two sure wins."""


class Sampler(NamedTuple):
    alpha_beta: CompiledSearch
    thread: SearchThread
    """Alpha-beta's memory."""
    observer: Observer
    samples: int
    """How many to take in each turn, or 0 to leave that to the nodes."""
    plan: SamplePlan
    totals: Totals
    determinization: Words
    scores: Words
    prospects: Floats
    """These two are by move, in the latest determinization."""
    task: Task
    found: Report


def new_sampler(
    game: Game, evaluator: Evaluator, limits: Limits, cancellation: Cancellation
) -> Sampler:
    state, moves, stopwatch = game.state_size, game.max_moves, new_stopwatch(cancellation)
    thread = new_thread(game, evaluator, limits, stopwatch)
    thread.task.given_moves[0] = thread.task.all_moves[0] = True
    return Sampler(
        deepening.compiled(thread),
        thread,
        game.observer,
        limits.samples or 0,
        SamplePlan._make(
            np.zeros(it, np.int64) for it in (1, 1, 1, 1, state, HISTORY_LENGTH, moves)
        ),
        Totals._make([*np.zeros((4, 1), np.int64), *np.zeros((3, moves))]),
        np.zeros(state, np.int64),
        np.zeros(moves, np.int64),
        np.zeros(moves),
        new_task(limits, stopwatch),
        new_report(),
    )


def compiled(sampler: Sampler) -> CompiledSearch:
    kernels = sampler.alpha_beta.begin, *bind_all(sampler, start, step, report)
    return CompiledSearch._make([*kernels, sampler.task, sampler.found])


@kernel
def start(sampler: Sampler, state: Words, history: Words, moves: Words, seed: int) -> None:
    plan, totals = sampler.plan, sampler.totals
    copy_words(plan.state, state)
    copy_words(plan.history, history)
    copy_words(plan.moves, moves)
    plan.seed[0], plan.move_count[0] = seed, len(moves)
    _share_out_nodes(sampler)
    totals.samples[0] = totals.nodes[0] = totals.depth[0] = totals.certain[0] = 0
    for sums in (totals.prospects, totals.squares, totals.scores):
        sums.fill(0)


@kernel
def step(sampler: Sampler) -> bool:
    """Add one determinization's prospects."""
    plan, totals, stopwatch = sampler.plan, sampler.totals, sampler.task.stopwatch
    moves, seed = plan.moves[: plan.move_count[0]], mix(plan.seed[0], totals.samples[0])
    copy_words(sampler.determinization, plan.state)
    totals.certain[0] = certain = not determinize(sampler.observer, sampler.determinization, seed)
    sampler.alpha_beta.start(sampler.determinization, plan.history, moves, seed)
    if not _score_moves(sampler, moves, plan.nodes_each[0] * (plan.samples[0] if certain else 1)):
        return False
    for index in range(len(moves)):
        totals.prospects[index] += sampler.prospects[index]
        totals.squares[index] += sampler.prospects[index] * sampler.prospects[index]
        totals.scores[index] += sampler.scores[index]
    totals.samples[0] += 1
    spent = totals.samples[0] >= plan.samples[0] or is_past(stopwatch, stopwatch.budget[SOFT])
    return not certain and not spent


@kernel
def report(sampler: Sampler) -> None:
    totals, found, best = sampler.totals, sampler.found, 0
    prospects, scores, samples = totals.prospects, totals.scores, max(totals.samples[0], 1)
    for index in range(1, sampler.plan.move_count[0]):
        if (prospects[index], scores[index]) > (prospects[best], scores[best]):
            best = index
    mean = prospects[best] / samples
    if sampler.thread.setup.has_returns:
        side, even = sampler.plan.state[MOVER], sampler.thread.scale.numbers[EVEN]
        found.score[0] = in_units(mean - even)
        found.returns[side], found.returns[1 - side] = mean, 2 * even - mean
    else:
        found.chance[0], found.score[0] = mean, score_of(mean, SUREST)
    found.depth[0], found.nodes[0] = round(totals.depth[0] / samples), totals.nodes[0]
    found.pv_length[0], found.pv[0] = 1, sampler.plan.moves[best]


@inline_kernel
def _share_out_nodes(sampler: Sampler) -> None:
    """More of them buy both more samples and deeper searches."""
    plan, task = sampler.plan, sampler.task
    nodes = math.ceil(min(task.nodes[0], task.stopwatch.budget[SOFT] * NODES_PER_SECOND))
    fitting = min(int(math.sqrt(nodes)) // 2 + 1, MOST_SAMPLES)
    plan.samples[0] = sampler.samples or (fitting if nodes < MAX_NODES else USUAL_SAMPLES)
    plan.nodes_each[0] = max(nodes // plan.samples[0], 1)
    if nodes < task.nodes[0] and not sampler.samples:
        plan.samples[0] *= 10  # so that it goes on sampling until the time is up


@inline_kernel
def _score_moves(sampler: Sampler, moves: Words, nodes: int) -> bool:
    """Deepen until the nodes run out or all is proven. One ply is searched whatever it takes.

    Nothing stops that ply in the first sample, or every move would seem lost.
    """
    root, proven = sampler.thread.root, False
    root.node_limit[0] = MAX_NODES
    root.sure_nodes[0] = 0 if sampler.totals.samples[0] else MAX_NODES
    while not proven and root.depth[0] < max(sampler.task.depth[0], 1) and not root.stopped[0]:
        sampler.alpha_beta.step()
        root.node_limit[0], proven = nodes, True
        for index in range(0 if root.stopped[0] else len(moves)):
            sampler.scores[index] = deepening.root_score(sampler.thread, moves[index])
            sampler.prospects[index] = deepening.prospect(sampler.thread, sampler.scores[index])
            proven &= is_decisive(sampler.scores[index])
    sampler.totals.nodes[0] += root.nodes[0]
    sampler.totals.depth[0] += root.depth[0]
    return bool(root.depth[0] > 0)
