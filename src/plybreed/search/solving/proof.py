"""Alpha-beta to the end of the game: a *test* of whether a position is worth at least a target.

Values are the first team's, and the search fails soft: an answer that reaches the target is a lower
bound, and any other is an upper bound. Unlike the engine, it prunes nothing on a guess. It keeps
its own stack, so it can stop and go on.

A test may have a horizon, at which the game counts as drawn. That is another game, with its own
keys, in which only a win proves anything about the true one.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.position import Position
from plybreed.games.returns import team_return
from plybreed.games.rules import DRAW, MOVER, ONGOING
from plybreed.native import Floats, WordGrid, Words, copy_words, inline_kernel, kernel, mix
from plybreed.search.solving.keys import (
    KEY_WORDS,
    Endings,
    endings_after,
    rekey,
    result_in,
)
from plybreed.search.solving.ordering import Ordering, new_ordering, rate, reward, take_best
from plybreed.search.solving.table import look_up, store
from plybreed.search.solving.turns import Turns, least_key, sum_successors, turn_state

PLY, WORK, HORIZON, FAULT = range(4)  # of `Proof.counts`. Work counts the moves that were played
TOO_LONG, NOT_OPPOSED, NOT_SYMMETRIC = range(1, 4)  # faults, after which no test goes on
TARGET, TOTAL = range(2)  # of `Proof.numbers`. The second is the sum of the sides' scores
NO_HORIZON = 0
LONGEST_LINE = 500  # plies
ROUNDING = 1e-12


class Proof(NamedTuple):
    endings: Endings
    turns: Turns
    ordering: Ordering
    table: WordGrid
    counts: Words
    numbers: Floats
    scores: Floats
    replies: Words
    key: Words
    states: WordGrid
    """By ply, as are the rest."""
    keys: WordGrid
    """One for each turn of the board."""
    moves: WordGrid
    """Those whose values were not known at once. The tried ones come first."""
    listed: Words
    tried: Words
    bests: Floats
    earlier_work: Words
    killers: Words
    """The last move that settled a position at once."""


def new_proof(start: Position, turns: Turns, table: WordGrid) -> Proof:
    game = start.game
    plies = min(game.max_plies, LONGEST_LINE) + 2
    return Proof._make(
        [
            *(endings_after(start), turns, new_ordering(game, plies), table),
            *(np.zeros(4, np.int64), np.array([0, math.nan]), np.zeros(game.players)),
            *(np.zeros(it, np.int64) for it in (game.max_moves, KEY_WORDS)),
            *(np.zeros((plies, it), np.int64) for it in (game.state_size, turns.salts.shape[1])),
            *(np.zeros((plies, game.max_moves), np.int64), *np.zeros((2, plies), np.int64)),
            *(np.zeros(plies), *np.zeros((2, plies), np.int64)),
        ]
    )


@inline_kernel
def begin_test(proof: Proof, move: int, target: float, horizon: int) -> None:
    """Of the position after a move from `states[0]`, which does not end the game."""
    proof.numbers[TARGET], proof.counts[HORIZON], proof.counts[PLY] = target, horizon, 0
    proof.moves[0, 0], proof.listed[0], proof.tried[0] = move, 1, 0
    proof.bests[0] = -math.inf * sign_of(proof, 0)


@kernel
def go_on(proof: Proof, most_work: int) -> bool:
    """Returns whether the test has its answer, which is then `bests[0]`."""
    counts = proof.counts
    while counts[WORK] < most_work and not counts[FAULT]:
        ply = counts[PLY]
        if proof.tried[ply] < proof.listed[ply]:
            index = proof.tried[ply]
            take_best(proof.ordering, ply, proof.moves[ply, : proof.listed[ply]], index)
            proof.tried[ply] += 1
            descend(proof, ply, proof.moves[ply, index])
            value = _recalled(proof, ply + 1)
            if math.isnan(value):
                counts[PLY] += 1
                _open(proof, ply + 1)
                continue
        elif ply == 0:
            return True
        else:
            value, work = proof.bests[ply], counts[WORK] - proof.earlier_work[ply]
            _fill_table_key(proof, ply, proof.turns.are_shared)
            store(proof.table, proof.key, value, value >= proof.numbers[TARGET], work)
            counts[PLY] = ply = ply - 1
        if _settles(proof, ply, value) and ply > 0:
            reward(proof.ordering, ply, proof.tried[ply] - 1)
            proof.listed[ply] = 0
    return False


@inline_kernel
def sign_of(proof: Proof, ply: int) -> int:
    """1 where the first team is to move, and otherwise -1."""
    return 1 if proof.endings.rules.stakes.teams[proof.states[ply, MOVER]] == 0 else -1


@kernel
def descend(proof: Proof, ply: int, move: int) -> None:
    state, child = proof.states[ply], proof.states[ply + 1]
    copy_words(child, state)
    proof.endings.rules.play(child, move)
    copy_words(proof.keys[ply + 1], proof.keys[ply])
    rekey(proof.turns.salts, state, child, proof.keys[ply + 1])
    proof.counts[WORK] += 1


@kernel
def final_value(proof: Proof, state: Words, move_count: int) -> float:
    """NaN if the game goes on. Without scores it is 1, 0 or -1."""
    result, stakes = result_in(proof.endings, state, move_count), proof.endings.rules.stakes
    if result == ONGOING:
        return math.nan
    if not stakes.has_scores:
        return 0.0 if result == DRAW else 1.0 if stakes.teams[result] == 0 else -1.0
    stakes.scores(state, proof.scores)
    total = size = 0.0
    for score in proof.scores:
        total, size = total + score, size + abs(score)
    if math.isnan(proof.numbers[TOTAL]):
        proof.numbers[TOTAL] = total
    if abs(total - proof.numbers[TOTAL]) > ROUNDING * max(size, 1):
        proof.counts[FAULT] = NOT_OPPOSED
    return team_return(stakes.teams, proof.scores, 0)


@kernel
def _check_symmetry(proof: Proof, ply: int, value: float, with_moves: bool) -> None:
    """That the position's images have its `final_value`, and if asked, the turned successors."""
    turns, rules, state, keys = proof.turns, proof.endings.rules, proof.states[ply], proof.keys[ply]
    if not turns.need_checks:
        return
    if with_moves:
        sum_successors(turns, rules, state, keys, turns.sums)
    for turn in range(1, len(turns.targets)):
        first = KEY_WORDS * turn
        turn_state(turns.targets[turn], state, turns.image)
        is_alike, sums = True, turns.image_sums
        if with_moves:
            count = sum_successors(turns, rules, turns.image, keys[first : first + KEY_WORDS], sums)
            is_alike = sums[0] == turns.sums[first] and sums[1] == turns.sums[first + 1]
        else:
            count = rules.legal_moves(turns.image, turns.moves)
        other = final_value(proof, turns.image, count)
        if not (is_alike and (other == value or (math.isnan(other) and math.isnan(value)))):
            proof.counts[FAULT] = NOT_SYMMETRIC


@kernel
def _open(proof: Proof, ply: int) -> None:
    """Look at each successor, and list those that need a search, unless one settles the matter."""
    rules, moves, sign = proof.endings.rules, proof.moves[ply], sign_of(proof, ply)
    proof.bests[ply], proof.earlier_work[ply] = -math.inf * sign, proof.counts[WORK]
    proof.listed[ply] = proof.tried[ply] = 0
    if ply + 1 == len(proof.states):
        proof.counts[FAULT] = TOO_LONG
        return
    _check_symmetry(proof, ply, math.nan, True)
    count, child = rules.legal_moves(proof.states[ply], moves), proof.states[ply + 1]
    for index in range(count):
        if moves[index] == proof.killers[ply]:
            moves[0], moves[index] = moves[index], moves[0]
    for index in range(count):
        move = moves[index]
        descend(proof, ply, move)
        replies = rules.legal_moves(child, proof.replies)
        value = final_value(proof, child, replies)
        if not math.isnan(value) or ply == proof.counts[HORIZON]:
            _check_symmetry(proof, ply + 1, value, False)
            value = 0.0 if math.isnan(value) else value
        else:
            value = _recalled(proof, ply + 1)
        if math.isnan(value):
            rate(proof.ordering, proof.states, ply, proof.listed[ply], move, replies)
            moves[proof.listed[ply]] = move
            proof.listed[ply] += 1
        elif _settles(proof, ply, value):
            proof.killers[ply], proof.listed[ply] = move, 0
            return


@inline_kernel
def _settles(proof: Proof, ply: int, value: float) -> bool:
    """Take in a move's value. Returns whether the mover need try no other."""
    if sign_of(proof, ply) > 0:
        proof.bests[ply] = max(proof.bests[ply], value)
        return bool(value >= proof.numbers[TARGET])
    proof.bests[ply] = min(proof.bests[ply], value)
    return bool(value < proof.numbers[TARGET])


@kernel
def _recalled(proof: Proof, ply: int) -> float:
    """A bound that answers the test, or NaN."""
    _fill_table_key(proof, ply, True)
    value = look_up(proof.table, proof.key, proof.numbers[TARGET])
    if math.isnan(value) and not proof.turns.are_shared:
        _fill_table_key(proof, ply, False)
        return look_up(proof.table, proof.key, proof.numbers[TARGET])
    return value


@inline_kernel
def _fill_table_key(proof: Proof, ply: int, for_all_turns: bool) -> None:
    key, keys, horizon = proof.key, proof.keys[ply], proof.counts[HORIZON]
    first = least_key(keys) if for_all_turns else 0
    key[0], key[1] = keys[first], keys[first + 1] if for_all_turns else ~keys[1]
    if horizon != NO_HORIZON:
        key[0] ^= mix(horizon - ply, 0)
