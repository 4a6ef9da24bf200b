"""Playing a game out, at random, by a guide, or by MAST: mostly the moves that have done best."""

import numpy as np

from plybreed.games.rules import CHANCE, DRAW, KEY_MULTIPLIER, MOVER, ONGOING, judge, roll
from plybreed.native import (
    Floats,
    Words,
    inline_kernel,
    kernel,
    mix,
    random_below,
    shared,
    shift_right,
    unsigned,
    view,
    wrapping_product,
)
from plybreed.search.mcts.leaves import judge_result, judge_unfinished
from plybreed.search.mcts.memory import DICE_KEY, MOVE_KEY_BITS, MoveStatistics, Search

RANDOM_MOVES = 100  # in 256, under MAST
MEMORY = 0.2  # the share of its weight that a move's mean keeps from one turn to the next


@shared
def move_key(move: int, side: int) -> int:
    """Small moves never share one."""
    if side == CHANCE:
        return DICE_KEY
    high = shift_right(wrapping_product(move >> MOVE_KEY_BITS, KEY_MULTIPLIER), 64 - MOVE_KEY_BITS)
    return side << MOVE_KEY_BITS | (move ^ high) & (1 << MOVE_KEY_BITS) - 1


@kernel
def play_out(search: Search, move_count: int) -> None:
    """From the simulation's leaf, whose moves are listed. It leaves the values of where it ends.

    The horizon counts from the root, or a deeper leaf would have more time to score in.
    """
    rules, simulation, state = search.rules, search.simulation, search.simulation.state
    end = simulation.plies[0] + search.longest_playout
    horizon = min(search.horizon or end, end)
    if search.rushes and _rush(search, horizon):
        move_count = list_or_judge(search)
    elif state[MOVER] == CHANCE:
        rules.chances(state, simulation.moves, simulation.weights)
    if search.guides_playouts:
        search.guide.begin_playout()
    seed = simulation.seed[0]
    for ply in range(simulation.plies[0], end):
        if move_count == 0:
            return
        if ply >= horizon and state[MOVER] != CHANCE:
            search.turn.cut_short[0] = True
            judge_unfinished(search, move_count)
            return
        move = _choose(search, view(simulation.moves, 0, (move_count,)), mix(seed, ply))
        if search.rave | search.mast:
            simulation.move_keys[unsigned(ply)] = move_key(move, state[MOVER])
            simulation.plies[0] = ply + 1
        rules.play(state, move)
        move_count = list_or_judge(search)
    if move_count:
        judge_result(search, DRAW)


@inline_kernel
def list_or_judge(search: Search) -> int:
    """The number of moves. If the game is over that is 0, and it leaves the values.

    Outcomes of dice are listed with their weights.
    """
    rules, simulation = search.rules, search.simulation
    if simulation.state[MOVER] == CHANCE:
        move_count = rules.chances(simulation.state, simulation.moves, simulation.weights)
    else:
        move_count = rules.legal_moves(simulation.state, simulation.moves)
    if move_count == 0 and rules.stakes.has_scores:
        result = DRAW  # which spares working out the scores twice, since only they count
    else:
        result = judge(rules, simulation.state, simulation.history, move_count)
    if result == ONGOING:
        return move_count
    judge_result(search, result)
    return 0


@kernel
def _rush(search: Search, end: int) -> bool:
    """Let the game play on by itself, up to that ply. Returns whether it made any move."""
    simulation, first = search.simulation, search.simulation.plies[0]
    keys, movers = simulation.move_keys[first:end], simulation.movers[first:end]
    made = search.rush(simulation.state, simulation.seed[0], keys, movers)
    for index in range(made):
        keys[index] = move_key(keys[index], movers[index])
    simulation.plies[0] += made
    return made > 0


@inline_kernel
def _choose(search: Search, moves: Words, seed: int) -> int:
    state, means = search.simulation.state, search.statistics.means
    if state[MOVER] == CHANCE:
        return moves[unsigned(roll(view(search.simulation.weights, 0, moves.shape), seed))]
    best, side = moves[unsigned(random_below(seed, len(moves)))], state[MOVER]
    if search.mast and seed & 255 >= RANDOM_MOVES:
        highest = means[unsigned(move_key(best, side))]
        for move in moves:
            mean = means[unsigned(move_key(int(move), side))]
            if mean > highest:
                best, highest = move, mean
    elif search.guides_playouts:
        best = search.guide.choose(state, moves, seed)
    return best


@inline_kernel
def credit_moves(statistics: MoveStatistics, move_keys: Words, worths: Floats) -> None:
    for key in move_keys:
        if key != DICE_KEY:
            at, side = unsigned(int(key)), unsigned(int(key) >> MOVE_KEY_BITS)
            statistics.counts[at] += 1
            error = worths[side] - statistics.means[at]
            statistics.means[at] += error / (statistics.counts[at] + 1)


@inline_kernel
def forget_moves(statistics: MoveStatistics) -> None:
    statistics.means.fill(0.5)
    statistics.counts.fill(0)


@inline_kernel
def age_moves(statistics: MoveStatistics) -> None:
    for key in range(len(statistics.counts)):
        statistics.counts[key] = int(MEMORY * np.float64(statistics.counts[key]))
