"""A tree's sets and leaves, laid out again in parts that workers can sweep side by side.

A side's sets form a forest. Those with much below them are its *trunk*, and the subtrees that are
left are gathered into *boughs* of about one size. A sweep goes up the boughs, up and down the
trunk, and down the boughs.

Where a subtree leaves the trunk, the trunk gets a *stub*: a set with one move. So no two boughs
add to one value, and each sum is taken in the same order however the tree is divided.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from plybreed.native import Floats, Grid, Ints, WordGrid, Words, bind, kernel
from plybreed.search.cfr.tree import GameTree

SEQUENCE_COST = 4  # beside a leaf's 1
MOST_BOUGHS, LEAST_BOUGH_COST = 40, 12_000
DESCENT_GROUP = 2  # boughs in a task on the way down, which is far quicker than the way up
TRUNK = 0  # a side's first part
FIRST_SET, END_SET, FIRST_TERM, END_TERM, UPWARD, DOWNWARD = range(6)  # a task's


class Division(NamedTuple):
    firsts: Words
    """As `Sets` has them. Each part's sets lie together, and so do its sequences and its terms."""
    leads: Ints
    """By sequence: the one before it."""
    sequences: Grid
    payoffs: Floats
    """Both are by *term*, which is a leaf as one side has it: its own last sequence and then the
    others', and its return times the leaf's chance."""
    tasks: WordGrid
    """Those of an iteration."""
    stages: Words
    """As a `Crew` takes them."""


class _Forest(NamedTuple):
    sides: Ints
    above: Words
    """By set: the one that leads to it, or -1."""
    costs: Words
    parts: Words


_divisions = WeakKeyDictionary[GameTree, tuple[Division, Ints]]()


def divide(tree: GameTree) -> tuple[Division, Ints]:
    """With the number that each of the tree's sequences has there."""
    if tree not in _divisions:
        _divisions[tree] = _divided(tree)
    return _divisions[tree]


def _divided(tree: GameTree) -> tuple[Division, Ints]:
    sets, count, widths = tree.sets, tree.information_sets, np.diff(tree.sets.firsts)
    owners = np.concatenate([[-1], np.repeat(np.arange(count), widths)])  # by sequence
    above, own_parts = owners[sets.parents], _parts_of(tree, owners)
    stubbed = np.flatnonzero((above >= 0) & (own_parts != own_parts[above]))
    originals = np.concatenate([np.arange(count), stubbed])  # of the sets, and then of the stubs
    parts = np.concatenate([own_parts, own_parts[above[stubbed]]])
    order = np.lexsort((originals, parts))
    new_widths = np.concatenate([widths, np.ones_like(stubbed)])[order]
    firsts, starts = np.cumsum([1, *new_widths.tolist()]), np.empty_like(order)
    starts[order] = firsts[:-1]
    shifts = np.repeat(starts[:count] - sets.firsts[:-1], widths)
    places = (np.arange(sets.sequences) + np.concatenate([[0], shifts])).astype(np.int32)
    parents = places[sets.parents[originals]]
    parents[stubbed] = starts[count:]
    leads = np.concatenate([[0], np.repeat(parents[order], new_widths)]).astype(np.int32)
    every = np.arange(tree.game.players * (MOST_BOUGHS + 1) + 1)
    *terms, term_bounds = _terms(tree, places, np.append(own_parts, -1)[owners].astype(np.int16))
    tasks, stages = _tasks(np.searchsorted(parts[order], every).tolist(), term_bounds)
    return Division._make((firsts, leads, *terms, tasks, stages)), places


def _parts_of(tree: GameTree, owners: Words) -> Words:
    """By set. A side's parts are numbered together, from its trunk on."""
    sets = tree.sets
    leaves = np.bincount(tree.leaves.sequences.ravel(), minlength=sets.sequences)
    costs = np.bincount(owners[1:], (leaves + SEQUENCE_COST)[1:], len(sets.keys)).astype(np.int64)
    totals = np.bincount(sets.sides, costs, tree.game.players).astype(np.int64)
    sizes = np.maximum(totals // MOST_BOUGHS + 1, LEAST_BOUGH_COST)
    sizes[totals < 4 * sizes] = 0
    forest = _Forest(sets.sides, owners[sets.parents], costs, np.zeros_like(costs))
    bind(_gather_boughs, forest)(sizes, np.zeros_like(sizes))
    return forest.parts + (MOST_BOUGHS + 1) * sets.sides


@kernel
def _gather_boughs(forest: _Forest, sizes: Words, gathered: Words) -> None:
    """`sizes` has the cost of each side's boughs, or 0 where all is to be trunk."""
    above, costs, parts = forest.above, forest.costs, forest.parts
    for number in range(len(above) - 1, -1, -1):
        if above[number] >= 0:
            costs[above[number]] += costs[number]
    for number in range(len(above)):
        side = forest.sides[number]
        if costs[number] > sizes[side]:
            parts[number] = TRUNK
        elif above[number] >= 0 and parts[above[number]] != TRUNK:
            parts[number] = parts[above[number]]
        else:
            parts[number] = 1 + gathered[side] // sizes[side]
            gathered[side] += costs[number]


def _terms(tree: GameTree, places: Ints, parts: np.ndarray) -> tuple[Grid, Floats, list[int]]:
    """And where each part's begin. `parts` is by sequence, with -1 for the empty one."""
    leaves, players, bounds = tree.leaves, tree.game.players, [0]
    counts = (leaves.returns != 0) & (leaves.sequences != 0)
    sequences, payoffs = np.empty((counts.sum(), players), np.int32), np.empty(counts.sum())
    for side in range(players):
        kept = np.flatnonzero(counts[:, side])
        own_parts = parts[leaves.sequences[kept, side]]
        kept, rows = (
            kept[np.argsort(own_parts, stable=True)],
            slice(bounds[-1], bounds[-1] + len(kept)),
        )
        payoffs[rows] = leaves.chances[kept] * leaves.returns[kept, side]
        for column, each in enumerate([side, *range(side), *range(side + 1, players)]):
            sequences[rows, column] = places[leaves.sequences[kept, each]]
        sizes = np.bincount(own_parts % (MOST_BOUGHS + 1), minlength=MOST_BOUGHS + 1)
        bounds += (bounds[-1] + np.cumsum(sizes)).tolist()
    return sequences, payoffs, bounds


def _tasks(sets: list[int], terms: list[int]) -> tuple[WordGrid, Words]:
    """From where each part's sets and terms begin."""
    spans, stages = list(zip(sets, sets[1:], terms, terms[1:], strict=False)), []
    for first in range(0, len(spans), MOST_BOUGHS + 1):
        trunk, *rest = spans[first : first + MOST_BOUGHS + 1]
        boughs = [it for it in rest if it[FIRST_SET] < it[END_SET]]
        groups = [boughs[at : at + DESCENT_GROUP] for at in range(0, len(boughs), DESCENT_GROUP)]
        descents = [(it[0][FIRST_SET], it[-1][END_SET], 0, 0, 0, 1) for it in groups]
        stages += [[(*it, 1, 0) for it in boughs], [(*trunk, 1, 1)], descents]
    tasks = [task for stage in stages for task in stage]
    return np.array(tasks, np.int64), np.array([len(it) for it in stages if it], np.int64)
