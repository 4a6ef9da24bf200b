"""Iterative deepening with aspiration windows: alpha-beta as a `CompiledSearch`."""

import math

import numpy as np

from plybreed.brains.chances import chance_of
from plybreed.brains.estimates import in_units
from plybreed.brains.seats import UNIT
from plybreed.games.rules import MOVER, REVERSIBLE, position_key
from plybreed.native import Ints, Words, bind_all, copy_words, inline_kernel, kernel, mix, shared
from plybreed.search.alpha_beta import features, linear_scores, pacing, selectivity, transpositions
from plybreed.search.alpha_beta.return_scores import COARSENING, EVEN, FINEST, GRAINS, in_points
from plybreed.search.alpha_beta.search import search
from plybreed.search.alpha_beta.thread import ROOT_KEY, SearchThread, uses
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import MAX_NODES
from plybreed.search.scores import INFINITY, is_decisive, is_loss, plies_to_end

ASPIRATION_DEPTH = 4
FIRST_ITERATION_NODES = 1000  # which no stopwatch cuts short, or the first move listed would win


def compiled(thread: SearchThread) -> CompiledSearch:
    kernels = bind_all(thread, begin, start, step, report)
    return CompiledSearch._make([*kernels, thread.task, thread.found])


@kernel
def begin(thread: SearchThread, parameters: Ints) -> None:
    """Start a game with clean tables, so that it plays the same whatever came before it."""
    thread.evaluator.begin(parameters)
    thread.scale.numbers[GRAINS] = thread.scale.numbers[FINEST]
    thread.tables.shallow.fill(0)
    thread.tables.deep.fill(0)
    thread.tables.history.fill(0)
    thread.tables.continuation_history.fill(0)
    thread.tables.correction_history.fill(0)


@kernel
def start(thread: SearchThread, state: Words, history: Words, moves: Words, seed: int) -> None:
    """Until an iteration finishes, the answer is the first move and the static evaluation."""
    stack, root, task, reversible = thread.stack, thread.root, thread.task, state[REVERSIBLE]
    copy_words(stack.states[0], state)
    thread.evaluator.focus(state)
    if thread.setup.rules.repeats:
        for back in range(1, min(reversible + 1, len(history))):
            stack.position_keys[ROOT_KEY - back] = history[(reversible - back) % len(history)]
    stack.killers.fill(0)
    root.seed[0], root.node_limit[0], root.score_all[0] = seed, task.nodes[0], task.all_moves[0]
    root.sure_nodes[0] = MAX_NODES if thread.setup.has_chance else FIRST_ITERATION_NODES
    root.move_count[0] = len(moves) if task.given_moves[0] else 0
    copy_words(root.moves, moves[: root.move_count[0]])
    root.nodes[0] = root.stopped[0] = root.depth[0] = 0
    root.score[0], root.pv_length[0], root.pv[0] = thread.evaluator.evaluate(state), 1, moves[0]
    while thread.scale.overflowed[0]:
        _coarsen(thread)
        root.score[0] = thread.evaluator.evaluate(state)
    if thread.setup.has_returns:
        _salt_table(thread)


@kernel
def step(thread: SearchThread) -> bool:
    """Search one ply deeper than before."""
    root, before, node_limit = thread.root, thread.root.score[0], thread.root.node_limit[0]
    if thread.setup.has_chance and root.depth[0] == 0:
        root.node_limit[0] = MAX_NODES  # or one move's dice could take them all
    root.next_look[0] = 0
    while True:
        score = _search_root(thread)
        if not thread.scale.overflowed[0]:
            break
        _coarsen(thread)
    root.node_limit[0], root.sure_nodes[0] = node_limit, 0
    if root.stopped[0]:
        _keep_partial_result(thread)
        return False
    _keep_result(thread, score)
    root.best_moves[root.depth[0]], root.best_scores[root.depth[0]] = root.pv[0], score
    root.depth[0] += 1
    if root.score_all[0]:
        copy_words(root.scored_moves, thread.stack.moves[0][: root.move_count[0]])
        copy_words(root.exact_scores, root.scores[: root.move_count[0]])
    proven = is_decisive(score) and plies_to_end(score) <= root.depth[0] and not root.score_all[0]
    if uses(thread, features.PRUNING) and score != before:
        proven = False  # nothing is pruned beside a known win, so the next may find a quicker one
    return root.depth[0] < thread.task.depth[0] and not proven and pacing.has_time(thread)


@kernel
def report(thread: SearchThread) -> None:
    root, found, score = thread.root, thread.found, thread.root.score[0]
    if thread.setup.has_returns:
        side, lead = thread.stack.states[0, MOVER], in_points(thread.scale, score)
        found.score[0], found.returns[side] = in_units(lead), prospect(thread, score)
        found.returns[1 - side] = thread.scale.numbers[EVEN] - lead
    else:
        found.score[0] = linear_scores.log_odds(score) if thread.setup.has_chance else score
        found.chance[0] = prospect(thread, score)
    found.depth[0], found.nodes[0] = root.depth[0], root.nodes[0]
    found.pv_length[0] = max(root.pv_length[0], 1)
    copy_words(found.pv, root.pv[: found.pv_length[0]])


@shared
def prospect(thread: SearchThread, score: int) -> float:
    """The mover's chance to win, or outside a plain duel its expected return."""
    if thread.setup.has_returns:
        return thread.scale.numbers[EVEN] + in_points(thread.scale, score)
    if thread.setup.has_chance:
        return linear_scores.chance_to_win(score)
    return chance_of(score / UNIT)


@kernel
def _coarsen(thread: SearchThread) -> None:
    """Make room for larger returns. What was under way is lost."""
    root = thread.root
    thread.scale.numbers[GRAINS] /= COARSENING
    thread.scale.overflowed[0] = thread.stack.pv_lengths[0] = 0
    root.score[0] //= COARSENING
    for index in range(len(root.exact_scores)):
        root.exact_scores[index] //= COARSENING
    _salt_table(thread)


@inline_kernel
def _salt_table(thread: SearchThread) -> None:
    """Threads have the same salts for as long as they have the same grain."""
    salt = position_key(thread.setup.rules, thread.stack.states[0])
    salt = mix(salt, round(math.log2(thread.scale.numbers[GRAINS])))
    for ply in range(len(thread.stack.salts)):
        thread.stack.salts[ply] = mix(salt, ply)


@inline_kernel
def _search_root(thread: SearchThread) -> int:
    """An aspiration window about the last score is widened until it holds the new one."""
    root, ply = thread.root, int(np.int64(0))  # a literal would crash the cached recursion
    forced = selectivity.is_forced(thread, thread.stack.states[0])
    steady = root.depth[0] >= ASPIRATION_DEPTH and not is_decisive(root.score[0])
    narrow = uses(thread, features.ASPIRATION) and steady and not root.score_all[0]
    margin = max(thread.setup.aspiration_margin, 1) if narrow else 2 * INFINITY
    low, high = max(root.score[0] - margin, -INFINITY), min(root.score[0] + margin, INFINITY)
    while True:
        root.unfinished[0] = 0
        transpositions.enter(thread, ply, root.depth[0] + 1)
        score = search(thread, ply, root.depth[0] + 1, low, high, forced)
        if root.stopped[0] or low < score < high:
            return score
        margin = 2 * INFINITY if is_decisive(score) else 2 * margin
        if score <= low:
            low = max(score - margin, -INFINITY)
        else:
            high = min(score + margin, INFINITY)
            _keep_result(thread, score)


@inline_kernel
def _keep_result(thread: SearchThread, score: int) -> None:
    thread.root.score[0], thread.root.pv_length[0] = score, thread.stack.pv_lengths[0]
    copy_words(thread.root.pv, thread.stack.pvs[0])


@inline_kernel
def _keep_partial_result(thread: SearchThread) -> None:
    """The last iteration's best move is searched first, so one that has beaten it is better.

    If all so far turn out to lose, that says nothing of the rest, and the next may yet hold.
    """
    stack, root = thread.stack, thread.root
    comparable = thread.setup.orders_moves and not root.score_all[0]
    if not (comparable or root.depth[0] == 0):
        return
    all_lose = root.unfinished[0] > 0
    for score in root.scores[: root.unfinished[0]]:
        all_lose &= is_loss(score)
    if all_lose and not is_loss(root.score[0]):
        root.pv_length[0], root.pv[0] = 1, stack.moves[0, root.unfinished[0]]
    elif stack.pv_lengths[0] and not all_lose:
        _keep_result(thread, root_score(thread, stack.pvs[0, 0]))


@inline_kernel
def root_score(thread: SearchThread, move: int) -> int:
    """Of a move that the iteration under way has searched."""
    index = 0
    while thread.stack.moves[0, index] != move:
        index += 1
    return thread.root.scores[index]
