"""Iterative deepening: the engine's entry points, for the game loop and for Python."""

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.games.rules import REVERSIBLE
from plybreed.native import Ints, Words, copy_words, inline_kernel, kernel
from plybreed.search import selective
from plybreed.search.alpha_beta import search
from plybreed.search.engine import (
    DEPTH,
    FIRST_MOVE,
    LENGTH,
    NODE_LIMIT,
    ROOT_KEY,
    SCORE,
    SCORE_ALL,
    SEED,
    STOPPED,
    Engine,
)
from plybreed.search.scores import INFINITY, is_decisive, plies_to_end

ASPIRATION_DEPTH, ASPIRATION_MARGIN = 4, UNIT // 4


@kernel
def begin(engine: Engine, parameters: Ints) -> None:
    """Start a game with clean tables, so that it plays the same whatever came before it."""
    engine.evaluator.begin(parameters)
    engine.table.shallow.fill(0)
    engine.table.deep.fill(0)
    engine.ordering.history.fill(0)
    engine.ordering.sequels.fill(0)
    engine.corrections.errors.fill(0)


@kernel
def choose(engine: Engine, state: Words, history: Words, moves: Words, seed: int) -> int:
    """A seat's `choose`. A forced move takes no search."""
    set_position(engine, state, history, moves, seed)
    while len(moves) > 1 and deepen(engine):
        pass
    for index in range(len(moves)):
        if moves[index] == engine.best_line[FIRST_MOVE]:
            return index
    return 0


@kernel
def set_position(engine: Engine, state: Words, history: Words, moves: Words, seed: int) -> None:
    """Until an iteration finishes, the answer is the first move and the plain evaluation."""
    copy_words(engine.states[0], state)
    engine.evaluator.focus(state)
    if engine.rules.repeats and state[REVERSIBLE] < len(history):  # a GUI may play past a draw
        copy_words(engine.keys[ROOT_KEY - state[REVERSIBLE] :], history[: state[REVERSIBLE]])
    engine.ordering.killers.fill(0)
    engine.status.fill(0)
    engine.status[NODE_LIMIT] = engine.max_nodes
    engine.status[SEED], engine.status[SCORE] = seed, engine.evaluator.evaluate(state)
    engine.best_line[LENGTH], engine.best_line[FIRST_MOVE] = 0, moves[0]


@kernel
def deepen(engine: Engine) -> bool:
    """Search one ply deeper than before, and return whether to go on."""
    status, before = engine.status, engine.status[SCORE]
    score = _search_root(engine)
    if status[STOPPED]:
        _keep_partial_result(engine)
        return False
    status[DEPTH] += 1
    status[SCORE] = score
    copy_words(engine.best_line, engine.lines[0])
    proven = is_decisive(score) and plies_to_end(score) <= status[DEPTH] and not status[SCORE_ALL]
    if engine.devices & selective.PRUNING and score != before:
        proven = False  # nothing is pruned beside a known win, so the next may find a quicker one
    return status[DEPTH] < engine.max_depth and not proven


@inline_kernel
def _search_root(engine: Engine) -> int:
    """With aspiration, a narrow window about the last score is widened until it holds the new."""
    status, root = engine.status, int(np.int64(0))  # a literal would crash the cached recursion
    urgent, margin = selective.is_urgent(engine, engine.states[0]), _first_margin(engine)
    low, high = max(status[SCORE] - margin, -INFINITY), min(status[SCORE] + margin, INFINITY)
    while True:
        score = search(engine, root, status[DEPTH] + 1, low, high, urgent)
        if status[STOPPED] or low < score < high:
            return score
        margin = 2 * INFINITY if is_decisive(score) else 2 * margin
        if score <= low:
            low = max(score - margin, -INFINITY)
        else:
            high, status[SCORE] = min(score + margin, INFINITY), score
            copy_words(engine.best_line, engine.lines[0])


@inline_kernel
def _first_margin(engine: Engine) -> int:
    status = engine.status
    steady = status[DEPTH] >= ASPIRATION_DEPTH and not is_decisive(status[SCORE])
    narrow = engine.devices & selective.ASPIRATION != 0 and steady and not status[SCORE_ALL]
    return ASPIRATION_MARGIN if narrow else 2 * INFINITY


@inline_kernel
def _keep_partial_result(engine: Engine) -> None:
    """The last iteration's best move is searched first, so one that has beaten it is better."""
    line = engine.lines[0]
    comparable = engine.orders_moves and not engine.status[SCORE_ALL]
    if line[LENGTH] and (comparable or engine.status[DEPTH] == 0):
        copy_words(engine.best_line, line)
        for place in range(len(engine.root_scores)):
            if engine.moves[0, place] == line[FIRST_MOVE]:
                engine.status[SCORE] = engine.root_scores[place]
                return
