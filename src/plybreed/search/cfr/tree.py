"""A game's whole tree, flattened into its sequence form (von Stengel, 1996).

Only the leaves are kept. Each has every side's last sequence on the way to it, the chance of the
dice and cards on that way, and the returns. That is all that a strategy's value depends on.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from plybreed.brains.mixed.brain import MOST_SETS
from plybreed.games.game import Game
from plybreed.games.information import look
from plybreed.games.position import Position
from plybreed.games.returns import team_return
from plybreed.games.rules import CHANCE, MOVER
from plybreed.native import (
    Floats,
    Grid,
    Ints,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    working_time,
)
from plybreed.search.cfr.line import ENDLESS, FloatGrid, Line, advance, arrive, new_line, survey
from plybreed.search.cfr.table import NO_ROOM, TOO_MANY_SETS, Sets, Table, enter, resized
from plybreed.support.errors import InputError

USUAL_MEMORY = 1 << 30
MOST_PYTHON_NODES = 2_000_000  # where no time is given: they take a minute or two
HOPELESS = 30  # an estimate is so many times the truth less than once in so many
SET_BYTES = 200  # with its sequences' regrets and plans, and its trail
STEPS, PYTHON_STEPS = 100_000, 2_000  # between two reports of progress
FIRST_ROOM = 1024
DEALT_FROM_A_SEED = (
    "{} deals from a seed, so its deals cannot be listed. Let chance deal instead: start with "
    "CHANCE to move, and list the cards in chances, as the example kuhn-poker does."
)

UNSEEN = -1  # in `tried`, and in `marks`
PLY, NODES, LEAVES, TRAIL = range(4)  # in `counts`
FINISHED, PAUSED, TOO_LONG, FULL_OF_LEAVES, FULL_OF_SETS, FULL_OF_TRAIL = range(6)


class CannotEnumerateError(InputError):
    """The tree is too large, there was too little time, or the deals cannot be listed."""


class Leaves(NamedTuple):
    sequences: Grid
    """By leaf and side."""
    chances: Floats
    returns: FloatGrid
    """By leaf and side. Partners have the mean of theirs."""

    def resized(self, count: int) -> "Leaves":
        return Leaves._make(resized(it, count) for it in self)


class Trail(NamedTuple):
    """The part of the tree that leads to the first position of each set. Step 0 is the start."""

    origins: Ints
    """By set: its step."""
    parents: Ints
    moves: Words


@dataclass(eq=False)
class GameTree:
    game: Game
    nodes: int
    sets: Sets
    leaves: Leaves
    _trail: Trail
    _latest: dict[int, Position] = field(default_factory=dict)
    """By step: the way to the last position that was asked for."""

    @property
    def information_sets(self) -> int:
        """Those with a choice."""
        return len(self.sets.keys)

    def position(self, number: int) -> Position:
        """One that is in that set, with its past. It is quickest to ask for the sets in order."""
        steps = [int(self._trail.origins[number])]
        while steps[-1]:
            steps.append(int(self._trail.parents[steps[-1]]))
        known, position = self._latest, self._latest.get(0) or self.game.position()
        self._latest = {0: position}
        for step in reversed(steps[:-1]):
            position = known.get(step) or position.after(int(self._trail.moves[step]))
            self._latest[step] = position
        return position


class _Walk(NamedTuple):
    line: Line
    table: Table
    leaves: Leaves
    trail: Trail
    counts: Words
    widths: Words
    """By ply, as the rest are: the count of moves."""
    tried: Words
    firsts: Words
    """The first sequence of the mover's set, or 0 where no side has a choice."""
    marks: Words
    """Its step in the trail."""
    chances: Floats
    sequences: Grid


def most_nodes(game: Game, memory: int = USUAL_MEMORY, seconds: float = math.inf) -> int:
    """Roughly, of a tree that can be flattened."""
    is_slow = game.is_interpreted and seconds == math.inf
    return MOST_PYTHON_NODES if is_slow else 2 * _most_leaves(game, memory)


def flatten(
    game: Game,
    memory: int = USUAL_MEMORY,
    seconds: float = math.inf,
    progress: Callable[[int], object] | None = None,
) -> GameTree:
    """`memory` is in bytes, and `progress` is told of the nodes so far."""
    estimate, limit = survey(game), most_nodes(game, memory, seconds)
    if estimate.nodes > HOPELESS * limit:
        about = "over" if estimate.nodes > ENDLESS / 1000 else "about"
        power = round(math.log10(min(estimate.nodes, ENDLESS / 1000)))
        raise _too_large(game, f"{about} 10^{power} nodes")
    if estimate.deals:
        raise CannotEnumerateError(DEALT_FROM_A_SEED.format(game))
    walk, steps = _new_walk(game), PYTHON_STEPS if game.is_interpreted else STEPS
    go_on, deadline = bind(_go_on, walk), working_time() + seconds
    while (status := go_on(steps)) != FINISHED:
        nodes = int(walk.counts[NODES])
        if status != PAUSED:
            go_on = bind(_go_on, walk := _with_room(game, walk, status, memory))
        elif game.is_interpreted and nodes > limit:
            raise _too_large(game, f"over {limit:,} nodes, which is too many for plain Python")
        elif working_time() > deadline:
            raise CannotEnumerateError(
                f"The time ran out while the tree of {game} was being listed, at {nodes:,} nodes."
            )
        elif progress:
            progress(nodes)
    leaves = Leaves._make(it[: walk.counts[LEAVES]] for it in walk.leaves)
    return GameTree(game, int(walk.counts[NODES]), walk.table.filled(), leaves, walk.trail)


def _most_leaves(game: Game, memory: int) -> int:
    """Arrays are copied as they grow, and later CFR lays the leaves out again for each side."""
    leaf, terms = 8 + 12 * game.players, game.players * (8 + 4 * game.players)
    return memory // (leaf + max(leaf, terms))


def _too_large(game: Game, size: str) -> CannotEnumerateError:
    return CannotEnumerateError(
        f"{game} is too large to list in full: its tree has {size}. "
        "Try a smaller variant, if it has options."
    )


def _new_walk(game: Game) -> _Walk:
    line, by_side = new_line(game), (FIRST_ROOM, game.players)
    line.states[0], plies = game.position().state(), len(line.states)
    return _Walk(
        line,
        Table.of(Sets.none(), FIRST_ROOM),
        Leaves(np.zeros(by_side, np.int32), np.zeros(FIRST_ROOM), np.zeros(by_side)),
        Trail._make(np.zeros(FIRST_ROOM, it) for it in (np.int32, np.int32, np.int64)),
        counts=np.array([0, 0, 0, 1], np.int64),
        widths=np.zeros(plies, np.int64),
        tried=np.full(plies, UNSEEN, np.int64),
        firsts=np.zeros(plies, np.int64),
        marks=np.zeros(plies, np.int64),
        chances=np.ones(plies),
        sequences=np.zeros((plies, game.players), np.int32),
    )


def _with_room(game: Game, walk: _Walk, status: int, memory: int) -> _Walk:
    trail, sets, leaves = walk.trail, len(walk.table.sets.keys), len(walk.leaves.chances)
    if status == TOO_LONG:
        raise _too_large(game, f"games of over {len(walk.tried) - 1:,} plies")
    if status == FULL_OF_TRAIL:
        steps = 2 * len(trail.moves)
        parents, moves = resized(trail.parents, steps), resized(trail.moves, steps)
        return walk._replace(trail=trail._replace(parents=parents, moves=moves))
    if status == FULL_OF_SETS:
        if walk.table.size[0] < sets or sets == MOST_SETS:
            raise _too_large(game, TOO_MANY_SETS)
        more = min(sets, (memory - 2 * sum(it.nbytes for it in walk.leaves)) // SET_BYTES - sets)
    else:
        more = min(leaves, _most_leaves(game, memory - SET_BYTES * sets) - leaves)
    if more <= 0:
        nodes = f"{walk.counts[NODES]:,} nodes"
        raise _too_large(game, f"over {nodes}, which is all that {memory >> 20:,} MB can hold")
    if status == FULL_OF_LEAVES:
        return walk._replace(leaves=walk.leaves.resized(leaves + more))
    origins = resized(trail.origins, sets + more)
    table = Table.of(walk.table.filled(), more)
    return walk._replace(table=table, trail=trail._replace(origins=origins))


@kernel
def _go_on(walk: _Walk, steps: int) -> int:
    """Depth first. After any status but FINISHED it can go on from where it was."""
    counts = walk.counts
    for _ in range(steps):
        ply = counts[PLY]
        if walk.tried[ply] == UNSEEN:
            status = _visit(walk, ply)
            if status != FINISHED:
                return status
            walk.tried[ply] = 0
            counts[NODES] += 1
        while walk.tried[ply] == walk.widths[ply]:
            if ply == 0:
                return FINISHED
            ply -= 1
        if ply == len(walk.tried) - 1:
            return TOO_LONG
        _descend(walk, ply)
        counts[PLY] = ply + 1
    return PAUSED


@inline_kernel
def _visit(walk: _Walk, ply: int) -> int:
    line, state = walk.line, walk.line.states[ply]
    walk.widths[ply], walk.firsts[ply] = arrive(line, ply), 0
    if walk.widths[ply] == 0:
        return _add_leaf(walk, ply)
    key = look(line.recall, line.memories[ply], state)
    if state[MOVER] == CHANCE or walk.widths[ply] == 1:
        return FINISHED
    if walk.counts[TRAIL] + ply > len(walk.trail.moves):
        return FULL_OF_TRAIL
    known, parent = walk.table.size[0], int(walk.sequences[ply, state[MOVER]])
    number = enter(walk.table, line, ply, key, walk.widths[ply], parent)
    if number == NO_ROOM:
        return FULL_OF_SETS
    if number == known:
        _blaze(walk, ply)
        walk.trail.origins[number] = walk.marks[ply]
    walk.firsts[ply] = walk.table.sets.firsts[number]
    return FINISHED


@inline_kernel
def _add_leaf(walk: _Walk, ply: int) -> int:
    leaves, leaf, teams = walk.leaves, walk.counts[LEAVES], walk.line.recall.rules.stakes.teams
    if leaf == len(leaves.chances):
        return FULL_OF_LEAVES
    leaves.chances[leaf] = walk.chances[ply]
    for side in range(len(teams)):
        leaves.sequences[leaf, side] = walk.sequences[ply, side]
        leaves.returns[leaf, side] = team_return(teams, walk.line.returns, side)
    walk.counts[LEAVES] += 1
    return FINISHED


@inline_kernel
def _blaze(walk: _Walk, end: int) -> None:
    """Lead the trail along the line, up to that ply."""
    for ply in range(end):
        if walk.marks[ply + 1] == UNSEEN:
            step = walk.marks[ply + 1] = walk.counts[TRAIL]
            walk.trail.parents[step] = walk.marks[ply]
            walk.trail.moves[step] = walk.line.moves[ply, walk.tried[ply] - 1]
            walk.counts[TRAIL] += 1


@inline_kernel
def _descend(walk: _Walk, ply: int) -> None:
    line, index, mover = walk.line, walk.tried[ply], walk.line.states[ply, MOVER]
    advance(line, ply, index)
    copy_words(walk.sequences[ply + 1], walk.sequences[ply])
    walk.chances[ply + 1] = walk.chances[ply]
    if mover == CHANCE:
        total = 0
        for other in range(walk.widths[ply]):
            total += line.weights[ply, other]
        walk.chances[ply + 1] *= line.weights[ply, index] / total
    elif walk.firsts[ply]:
        walk.sequences[ply + 1, mover] = walk.firsts[ply] + index
    walk.tried[ply] += 1
    walk.tried[ply + 1] = walk.marks[ply + 1] = UNSEEN
