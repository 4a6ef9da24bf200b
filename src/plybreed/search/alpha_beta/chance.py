"""Chance nodes: the weighted mean of their outcomes (expectimax), with Ballard's Star1 pruning.

A chance node is scored for the first side, in `linear_scores` or `return_scores`. These are steps
of `search`, which alone may call itself.
"""

from typing import NamedTuple

from plybreed.brains.seats import UNIT
from plybreed.games.rules import CHANCE, MOVER, roll
from plybreed.native import Words, copy_words, inline_kernel, mix
from plybreed.search.alpha_beta import transpositions
from plybreed.search.alpha_beta.features import STAR1, TT_CUTOFFS
from plybreed.search.alpha_beta.linear_scores import CERTAIN, unproven
from plybreed.search.alpha_beta.thread import Node, SearchThread, side_of, uses
from plybreed.search.scores import INFINITY, UNKNOWN

CHAIN_OUTCOMES = 2000  # dice that lead to more dice could branch without end


class Mean(NamedTuple):
    """A chance node, part of the way through its outcomes."""

    score: int
    """UNKNOWN until it is settled."""
    outcome: int
    """The index of the next."""
    weight: int
    """Of them all."""
    weight_left: int
    total: int
    """The weighted sum so far, from the half that rounds the mean."""
    least: int
    greatest: int


class OutcomeWindow(NamedTuple):
    sign: int
    """What turns its score into the chance node's."""
    low: int
    high: int
    """A score at or beyond one of these settles the chance node, whatever the rest may be."""


@inline_kernel
def begin(thread: SearchThread, node: Node) -> Mean:
    entry = transpositions.probe(thread, node)
    if uses(thread, TT_CUTOFFS) and transpositions.settles(entry, node):
        return _settled(transpositions.score_in(entry, node.ply))
    rules, stack = thread.setup.rules, thread.stack
    moves, weights = stack.moves[node.ply], stack.ordering_scores[node.ply]
    count = rules.chances(stack.states[node.ply], moves, weights)
    if count == 0:
        state = stack.states[node.ply]
        return _settled(thread.ending(state, rules.result(state), node.ply))
    if _fits_in_chain(thread, node.ply, moves[:count]):
        weight = weights[:count].sum()
        return Mean(UNKNOWN, 0, weight, weight, weight // 2, INFINITY, -INFINITY)
    # One outcome stands for them all. It proves nothing, as if another had scored 0.
    drawn = roll(weights[:count], mix(thread.root.seed[0], thread.root.nodes[0]))
    weights[drawn] = 1
    return Mean(UNKNOWN, drawn, 1, 1, 0, 0, 0)


@inline_kernel
def play_outcome(thread: SearchThread, node: Node, mean: Mean) -> OutcomeWindow:
    """Copy-make, into the next ply."""
    mover = _play(thread, node.ply, thread.stack.moves[node.ply, mean.outcome])
    sign, weight = 1 - 2 * side_of(mover), thread.stack.ordering_scores[node.ply, mean.outcome]
    if not uses(thread, STAR1):
        return OutcomeWindow(sign, -INFINITY, INFINITY)
    doubt = (mean.weight_left - weight) * CERTAIN
    low = ((node.alpha + 1) * mean.weight - mean.total - doubt - 1) // weight
    high = (node.beta * mean.weight - mean.total + doubt - 1) // weight + 1
    low = min(low, CERTAIN) if low >= -CERTAIN else -INFINITY
    high = max(high, -CERTAIN) if high <= CERTAIN else INFINITY
    return OutcomeWindow(sign, low, high)


@inline_kernel
def add_outcome(
    thread: SearchThread, node: Node, mean: Mean, outcome: OutcomeWindow, score: int
) -> Mean:
    if thread.root.stopped[0]:
        return _settled(0)
    weight = thread.stack.ordering_scores[node.ply, mean.outcome]
    total, left = mean.total + weight * unproven(score), mean.weight_left - weight
    least, greatest = min(mean.least, score), max(mean.greatest, score)
    if score <= outcome.low:
        score = (total + left * CERTAIN) // mean.weight
    elif score >= outcome.high:
        score = (total - left * CERTAIN) // mean.weight
    elif left:
        return Mean(UNKNOWN, mean.outcome + 1, mean.weight, left, total, least, greatest)
    elif least > CERTAIN or greatest < -CERTAIN:  # the slowest result, less the ply of the dice
        score = least + UNIT if least > 0 else greatest - UNIT
    else:
        score = total // mean.weight
    transpositions.store(thread, node, 0, score, 0)
    return _settled(score)


@inline_kernel
def _fits_in_chain(thread: SearchThread, ply: int, moves: Words) -> bool:
    """Whether to search all these outcomes. Those that lead to more dice share what is left."""
    rules, stack, chained = thread.setup.rules, thread.stack, 0
    first = stack.states[ply - 1, MOVER] != CHANCE
    left = (CHAIN_OUTCOMES if first else stack.chain_outcomes[ply]) - len(moves)
    for move in moves if left > 0 else moves[:0]:
        if _play(thread, ply, move) == CHANCE:
            chained += rules.legal_moves(stack.states[ply + 1], stack.moves[ply + 1]) > 0
    stack.chain_outcomes[ply + 1] = max(left, 0) // max(chained, 1)
    return first or left >= 0


@inline_kernel
def _play(thread: SearchThread, ply: int, move: int) -> int:
    """Returns the next mover."""
    after = thread.stack.states[ply + 1]
    copy_words(after, thread.stack.states[ply])
    thread.setup.rules.play(after, move)
    return after[MOVER]


@inline_kernel
def _settled(score: int) -> Mean:
    return Mean(score, 0, 0, 0, 0, 0, 0)
