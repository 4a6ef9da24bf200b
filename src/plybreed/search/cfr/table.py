"""The information sets that have been met, and have a choice of moves.

A *sequence* is one move in one set, and so stands for all the side's own moves that lead up to it.
Sequence 0 is the empty one. Sets are numbered as they are met, so each comes after its parent's.
"""

from typing import Any, NamedTuple, TypeVar

import numpy as np

from plybreed.brains.mixed.brain import MOST_MOVES, MOST_SETS, MixedBrain
from plybreed.games.information import view_key
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Ints, Words, bind, inline_kernel, kernel
from plybreed.search.cfr.line import Line

NO_ROOM = -1
TOO_MANY_SETS = f"over {MOST_SETS:,} information sets, or over {MOST_MOVES:,} moves among them"

Array = TypeVar("Array", bound=np.ndarray[Any, Any])


class Sets(NamedTuple):
    keys: Words
    views: Words
    """The key of what the mover sees now, whatever it has seen before."""
    sides: Ints
    parents: Ints
    """The side's sequence that leads to each."""
    firsts: Ints
    """Each one's first sequence, and then the end of the last one's."""

    @classmethod
    def none(cls) -> "Sets":
        words, ints = np.zeros(0, np.int64), np.zeros(0, np.int32)
        return cls(words, words, ints, ints, np.ones(1, np.int32))

    @property
    def sequences(self) -> int:
        return int(self.firsts[-1])

    def resized(self, count: int) -> "Sets":
        keys, views = resized(self.keys, count), resized(self.views, count)
        sides, parents = resized(self.sides, count), resized(self.parents, count)
        return Sets(keys, views, sides, parents, resized(self.firsts, count + 1))

    def brain(self, weights: Floats) -> MixedBrain:
        """It plays each move in proportion to the weight of its sequence."""
        return MixedBrain.from_weights(self.keys, self.views, np.diff(self.firsts), weights[1:])


class Table(NamedTuple):
    sets: Sets
    """With room for more."""
    size: Words
    """One word: how many there are."""
    most_sequences: int
    slots: Ints
    """By a key's last bits: the set's number plus 1, or 0."""

    @classmethod
    def of(cls, sets: Sets, more_sets: int, more_sequences: int = MOST_MOVES) -> "Table":
        """It has room for so many more, as far as a brain could hold them."""
        room = min(len(sets.keys) + more_sets, MOST_SETS)
        most = min(sets.sequences + more_sequences, MOST_MOVES)
        slots = np.zeros(2 << room.bit_length(), np.int32)
        table = cls(sets.resized(room), np.array([len(sets.keys)], np.int64), most, slots)
        bind(_fill_slots, table)()
        return table

    @property
    def is_largest(self) -> bool:
        return len(self.sets.keys) == MOST_SETS and self.most_sequences == MOST_MOVES

    def filled(self) -> Sets:
        return self.sets.resized(int(self.size[0]))


def resized(array: Array, rows: int) -> Array:
    """A copy that is cut short, or goes on with zeros."""
    copy: Any = np.zeros((rows, *array.shape[1:]), array.dtype)
    copy[: len(array)] = array[:rows]
    return copy


@kernel
def enter(table: Table, line: Line, ply: int, key: int, moves: int, parent: int) -> int:
    """The number of the set at that ply, which is added if it is new, or else NO_ROOM."""
    sets, slot, number = table.sets, _slot_of(table, key), table.size[0]
    if table.slots[slot]:
        return table.slots[slot] - 1
    if number == len(sets.keys) or sets.firsts[number] + moves > table.most_sequences:
        return NO_ROOM
    sets.keys[number], sets.views[number] = key, view_key(line.recall, line.states[ply])
    sets.sides[number], sets.parents[number] = line.states[ply, MOVER], parent
    sets.firsts[number + 1] = sets.firsts[number] + moves
    table.slots[slot] = table.size[0] = number + 1
    return number


@inline_kernel
def _slot_of(table: Table, key: int) -> int:
    """The one that holds it, or else the empty one that would."""
    mask = len(table.slots) - 1
    slot = key & mask
    while table.slots[slot] and table.sets.keys[table.slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill_slots(table: Table) -> None:
    for number in range(table.size[0]):
        table.slots[_slot_of(table, table.sets.keys[number])] = number + 1
