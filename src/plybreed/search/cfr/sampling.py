"""CFR by external sampling (Lanctot and others, 2009), which needs the table and no tree.

In an iteration each side in turn is the *traverser*. It tries all of its own moves, against one
draw of the others' and of chance. Iteration t has the weight t (Brown and Sandholm, 2019).
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.layers import draw
from plybreed.games.game import Game
from plybreed.games.information import look
from plybreed.games.returns import team_return
from plybreed.games.rules import CHANCE, MOVER, roll
from plybreed.native import Floats, Words, bind, inline_kernel, kernel, mix
from plybreed.search.cfr.discounted import Regrets
from plybreed.search.cfr.line import FloatGrid, Line, advance, arrive, new_line, set_out, survey
from plybreed.search.cfr.responses import share_out
from plybreed.search.cfr.table import NO_ROOM, TOO_MANY_SETS, Table, enter, resized
from plybreed.support.errors import InputError

MOST_NODES = 100_000  # of one traversal, on average. Longer ones would soon fill the table
FIRST_ROOM, GROWTH, USUAL_MOVES = 4096, 8, 8

NODES, ITERATION, TRAVERSER, FAULT = range(4)  # in `counts`
IS_FULL, IS_TOO_LONG = 1, 2


class CannotSampleError(InputError):
    """The table is full, or a game is too long."""


class _Sampler(NamedTuple):
    line: Line
    table: Table
    regrets: Floats
    weights: Floats
    counts: Words
    policies: FloatGrid
    values: FloatGrid
    """Both are by ply and move."""
    worth: Floats
    """One number."""


def can_sample(game: Game) -> bool:
    return survey(game).sampled_nodes <= MOST_NODES


def sampled(game: Game, before: Regrets, nodes: int, seed: int) -> Regrets:
    """After as many more iterations as it takes to visit so many nodes."""
    line, room = new_line(game), FIRST_ROOM + len(before.sets.keys)
    scratch = np.zeros(line.moves.shape), np.zeros(line.moves.shape), np.zeros(1)
    while True:
        table = Table.of(before.sets, room, USUAL_MOVES * room)
        regrets, weights = (resized(it, table.most_sequences) for it in before[1:3])
        counts = np.array([0, before.iterations, 0, 0], np.int64)
        bind(_sample, _Sampler(line, table, regrets, weights, counts, *scratch))(nodes, seed)
        if not counts[FAULT]:
            end, iterations = (sets := table.filled()).sequences, int(counts[ITERATION])
            return Regrets(sets, resized(regrets, end), resized(weights, end), iterations)
        if counts[FAULT] == IS_TOO_LONG:
            raise CannotSampleError(f"{game} has games of over {len(line.states) - 1:,} plies.")
        if table.is_largest:
            raise CannotSampleError(f"{game} has {TOO_MANY_SETS}, which is too many for CFR.")
        room *= GROWTH


@kernel
def _sample(sampler: _Sampler, nodes: int, seed: int) -> None:
    counts = sampler.counts
    while counts[NODES] < nodes and not counts[FAULT]:
        counts[ITERATION] += 1
        for side in range(len(sampler.line.returns)):
            counts[TRAVERSER], own_seed = side, mix(mix(seed, counts[ITERATION]), side)
            set_out(sampler.line, own_seed)
            _traverse(sampler, 0, 1.0, mix(own_seed, -1))


@kernel
def _traverse(sampler: _Sampler, start: int, reach: float, seed: int) -> None:
    """Leaves the traverser's return in `worth`. `reach` is the probability of its own moves.

    All of its moves meet the same draws, so that luck does not tell them apart.
    """
    line, counts = sampler.line, sampler.counts
    ply, first, count = _on_to_a_choice(sampler, start, reach, seed)
    if count == 0:
        return
    policy, values, value = sampler.policies[ply], sampler.values[ply], 0.0
    for index in range(count):
        advance(line, ply, index)
        _traverse(sampler, ply + 1, reach * policy[index], seed)
        values[index] = sampler.worth[0]
        value += policy[index] * values[index]
    for index in range(count):
        sampler.regrets[first + index] += counts[ITERATION] * (values[index] - value)
    sampler.worth[0] = value


@inline_kernel
def _on_to_a_choice(sampler: _Sampler, start: int, reach: float, seed: int) -> tuple[int, int, int]:
    """Draw moves up to the traverser's next set: its ply, first sequence and count of moves.

    The count is 0 at the end of the game, and after a fault.
    """
    line, counts, traverser = sampler.line, sampler.counts, sampler.counts[TRAVERSER]
    for ply in range(start, len(line.states)):
        count, mover = arrive(line, ply), line.states[ply, MOVER]
        counts[NODES] += 1
        if count == 0 or counts[FAULT]:
            sampler.worth[0] = team_return(line.recall.rules.stakes.teams, line.returns, traverser)
            return ply, 0, 0
        if ply == len(line.states) - 1:
            break
        key, luck = look(line.recall, line.memories[ply], line.states[ply]), mix(seed, ply)
        if mover == CHANCE or count == 1:
            advance(line, ply, roll(line.weights[ply, :count], luck) if count > 1 else 0)
            continue
        number = enter(sampler.table, line, ply, key, count, 0)
        if number == NO_ROOM:
            counts[FAULT] = IS_FULL
            return ply, 0, 0
        first, policy = int(sampler.table.sets.firsts[number]), sampler.policies[ply, :count]
        share_out(sampler.regrets[first : first + count], 1.0, policy)
        if mover == (traverser + 1) % len(line.returns):  # the traverser itself, if it is alone
            weight = counts[ITERATION] * (reach if mover == traverser else 1.0)
            for index in range(count):
                sampler.weights[first + index] += weight * policy[index]
        if mover == traverser:
            return ply, first, count
        advance(line, ply, draw(policy, luck))
    counts[FAULT] = IS_TOO_LONG
    return start, 0, 0
