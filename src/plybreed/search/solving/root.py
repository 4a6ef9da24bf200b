"""Choosing the tests that narrow the value of each move in one position, until the best is known.

Quick wins come first: tests with a horizon, which grows by a ply at a time. Then tests without one
halve the range of a move's value. Here values are the mover's: the first team's, or their negation.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, Words, copy_words, inline_kernel, kernel, shared
from plybreed.search.solving.keys import fill_key
from plybreed.search.solving.ordering import rate, take_best
from plybreed.search.solving.proof import (
    FAULT,
    HORIZON,
    NO_HORIZON,
    ROUNDING,
    TARGET,
    WORK,
    Proof,
    begin_test,
    descend,
    final_value,
    go_on,
    sign_of,
)

COUNT, TESTED, QUICK_WORK, EVERY_MOVE = range(4)  # of `Root.counts`
NONE = -1  # in place of a move's index


class Root(NamedTuple):
    proof: Proof
    counts: Words
    moves: Words
    """The most promising come first. The rest are by move too."""
    lowers: Floats
    uppers: Floats
    quick_tests: Words
    """How many it has had: at each horizon, one for a win and one for a loss."""


def new_root(proof: Proof) -> Root:
    size = len(proof.replies)
    moves, tests = np.zeros((2, size), np.int64)
    return Root(proof, np.zeros(4, np.int64), moves, np.zeros(size), np.zeros(size), tests)


@kernel
def set_position(root: Root, state: Words, moves: Words, quick_work: int) -> None:
    """Tests have a horizon until so much work is done, in a game without scores."""
    proof, rules = root.proof, root.proof.endings.rules
    copy_words(proof.states[0], state)
    fill_key(proof.turns.salts, state, proof.keys[0])
    proof.counts[WORK] = proof.counts[FAULT] = 0
    root.counts[COUNT], root.counts[TESTED], root.counts[EVERY_MOVE] = len(moves), NONE, False
    root.counts[QUICK_WORK] = 0 if rules.stakes.has_scores else quick_work
    copy_words(root.moves, moves)
    for index in range(len(moves)):
        descend(proof, 0, moves[index])
        replies = rules.legal_moves(proof.states[1], proof.replies)
        rate(proof.ordering, proof.states, 0, index, moves[index], replies)
    most = math.inf if rules.stakes.has_scores else 1.0
    for index in range(len(moves)):
        take_best(proof.ordering, 0, root.moves[: len(moves)], index)
        descend(proof, 0, root.moves[index])
        replies = rules.legal_moves(proof.states[1], proof.replies)
        value = sign_of(proof, 0) * final_value(proof, proof.states[1], replies)
        root.lowers[index] = -most if math.isnan(value) else value
        root.uppers[index] = most if math.isnan(value) else value
        root.quick_tests[index] = 0


@kernel
def narrow(root: Root, most_work: int) -> bool:
    """Returns whether there is more to do."""
    proof, counts = root.proof, root.counts
    while not proof.counts[FAULT]:
        is_quick = proof.counts[WORK] < counts[QUICK_WORK]
        if counts[TESTED] == NONE or is_quick != (proof.counts[HORIZON] != NO_HORIZON):
            _begin_next_test(root, is_quick)
        if counts[TESTED] == NONE:
            return False
        if go_on(proof, min(most_work, counts[QUICK_WORK]) if is_quick else most_work):
            _take_answer(root, counts[TESTED], is_quick)
            counts[TESTED] = NONE
        elif proof.counts[WORK] >= most_work:
            return True
    return False


@shared
def best_move(root: Root) -> int:
    """The index of the one that is sure of most. Among equals, a win is quick and a loss slow."""
    best = 0
    for index in range(1, root.counts[COUNT]):
        if _standing(root, index) > _standing(root, best):
            best = index
    return best


@shared
def is_open(lower: float, upper: float) -> bool:
    return (
        upper - lower > ROUNDING * max(min(abs(lower), abs(upper)), 1) or upper - lower == math.inf
    )


@shared
def _standing(root: Root, index: int) -> tuple[float, float, int]:
    lower, tests = root.lowers[index], root.quick_tests[index]
    return lower, root.uppers[index], -tests if lower > 0 else tests


@inline_kernel
def _begin_next_test(root: Root, is_quick: bool) -> None:
    proof, chosen, sure = root.proof, NONE, -math.inf
    for lower in root.lowers[: root.counts[COUNT] * (1 - root.counts[EVERY_MOVE])]:
        sure = max(sure, lower)
    for index in range(root.counts[COUNT]):
        if is_open(max(root.lowers[index], sure), root.uppers[index]) and (
            chosen == NONE or (is_quick and root.quick_tests[index] < root.quick_tests[chosen])
        ):
            chosen = index
    root.counts[TESTED] = chosen
    if chosen == NONE:
        return
    if is_quick:
        horizon, for_loss = divmod(root.quick_tests[chosen], 2)
        target, horizon = 0.5 - for_loss, horizon + 1
    else:
        target, horizon = _between(max(root.lowers[chosen], sure), root.uppers[chosen]), NO_HORIZON
    begin_test(proof, root.moves[chosen], sign_of(proof, 0) * target, horizon)


@inline_kernel
def _between(lower: float, upper: float) -> float:
    if lower == -math.inf:
        return 0.0 if upper == math.inf else upper - max(abs(upper), 1) / 1024
    return lower + max(abs(lower), 1) / 1024 if upper == math.inf else (lower + upper) / 2


@inline_kernel
def _take_answer(root: Root, index: int, is_quick: bool) -> None:
    proof = root.proof
    sign, answer = sign_of(proof, 0), proof.bests[0]
    is_lower, value = (answer >= proof.numbers[TARGET]) == (sign > 0), sign * answer
    root.quick_tests[index] += is_quick
    if is_lower and (value > 0 or not is_quick):
        root.lowers[index] = max(root.lowers[index], value)
    if not is_lower and (value < 0 or not is_quick):
        root.uppers[index] = min(root.uppers[index], value)
