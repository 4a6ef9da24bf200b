"""A node's static evaluation, with correction history.

Positions that share some of their structure, such as their pawns, tend to be misjudged alike.
"""

from typing import NamedTuple

from plybreed.brains.seats import MAX_VALUE, UNIT
from plybreed.games.rules import KEY_SALT, MOVER
from plybreed.native import Words, inline_kernel, shift_right, unsigned, wrapping_product
from plybreed.search.alpha_beta import transpositions
from plybreed.search.alpha_beta.features import PRUNING, TT_EVAL
from plybreed.search.alpha_beta.thread import CORRECTION_BITS, Node, SearchThread, uses
from plybreed.search.scores import UNKNOWN, is_decisive

FINE_BITS = 6  # a correction is finer than a score by so many
MAX_ERROR, MAX_WEIGHT = UNIT, 8
GRAVITY = 1 << 16  # which keeps each correction within about half a UNIT


class StaticEval(NamedTuple):
    value: int
    """Corrected, or UNKNOWN if none was needed."""
    estimate: int
    """The same, or the transposition table's score where that is the better guess."""
    improving: bool
    """Whether the value has risen since the mover's last turn."""


@inline_kernel
def evaluate(thread: SearchThread, node: Node, entry: int) -> StaticEval:
    evals, state = thread.stack.static_evals, thread.stack.states[node.ply]
    if node.forced or (node.depth > 0 and not uses(thread, PRUNING)):
        evals[node.ply] = -UNKNOWN
        return StaticEval(UNKNOWN, UNKNOWN, False)
    value = evals[node.ply] = _corrected(thread, state, thread.evaluator.evaluate(state))
    stored = transpositions.score_in(entry, node.ply)
    refined = uses(thread, TT_EVAL) and transpositions.cuts(entry, node.ply, 0, value)
    estimate = stored if refined and not is_decisive(stored) else value
    return StaticEval(value, estimate, node.ply >= 2 and value > evals[node.ply - 2])


@inline_kernel
def update_corrections(thread: SearchThread, node: Node, value: int, score: int) -> None:
    """A deeper search counts for more, and a bound only if the value is on the wrong side of it."""
    shown = score > node.alpha if score > value else score < node.beta
    if node.depth > 0 and value != UNKNOWN and shown and not is_decisive(score):
        state, structure = thread.stack.states[node.ply], thread.setup.structure
        corrections = thread.tables.correction_history[unsigned(state[MOVER])]
        change = min(max(score - value, -MAX_ERROR), MAX_ERROR) * min(node.depth, MAX_WEIGHT)
        for index in range(len(structure)):
            slot = _slot(state, structure[index])
            corrections[slot] += change // 2 - int(corrections[slot]) * abs(change) // GRAVITY


@inline_kernel
def _corrected(thread: SearchThread, state: Words, value: int) -> int:
    corrections = thread.tables.correction_history[unsigned(state[MOVER])]
    for index in range(len(thread.setup.structure)):
        value += corrections[_slot(state, thread.setup.structure[index])] >> FINE_BITS
    return min(max(value, -MAX_VALUE), MAX_VALUE)


@inline_kernel
def _slot(state: Words, word: int) -> int:
    product = wrapping_product(state[unsigned(word)] ^ word, KEY_SALT)
    return unsigned(shift_right(product, 64 - CORRECTION_BITS))
