"""Going from one position to the next, in one quick call from Python.

A position is *packed* as words: a header, its state, its history, and its possible moves.
"""

import sys
import threading
from collections.abc import Callable
from itertools import filterfalse
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.rules import HISTORY_LENGTH, ONGOING, REVERSIBLE, Rules, judge
from plybreed.games.templates import UNWRITABLE, Template, fill_in
from plybreed.native import (
    MAX_SEED,
    WordGrid,
    Words,
    bind,
    inline_kernel,
    kernel,
    shared,
    twins,
    unsigned,
)
from plybreed.native.shortcuts import NO_ANSWER, kernels_for_shortcuts

RESULT, MOVE_COUNT, PLIES, HAS_LAST_MOVE, LAST_MOVE, STATE = range(6)

# What the kernel can do. START is given a seed, SET_UP a state followed by any history, and
# WRITE_EACH states end to end. The rest are given a packed position: PLAY with a move's code, and
# PLAY_NAMED with its name's `id`.
JOBS = START, PLAY, PLAY_NAMED, NAME, WRITE, SET_UP, WRITE_EACH = range(7)
LINE_END = ord("\n")
MOST_NAMES = 200_000
NAME_SLOTS = 262_139  # a prime. NumPy would take huge pages for a larger table
CODE, NAME_ID = range(2)

read_header = Struct(f"{STATE + 1}q").unpack_from
"""(packed): its header, and then the first word of its state, which is the mover."""


class _Step(NamedTuple):
    job: int
    rules: Rules
    state_size: int
    max_moves: int
    names: WordGrid
    """A hash table with linear probing. A row is a move's code, and its name's `id` or 0."""
    template: Template


class Stepper:
    """Makes a game's packed positions. Any thread may use it."""

    def __init__(
        self, rules: Rules, state_size: int, max_moves: int, template: Template, compiled: bool
    ) -> None:
        table, self._names = np.zeros((NAME_SLOTS, 2), np.int64), dict[int, str]()
        self._table: Any = table.data  # whose items Python reads several times as fast
        self._lock, self._longest_line = threading.Lock(), template.longest + 1
        self._most = STATE + state_size + HISTORY_LENGTH * bool(rules.repeats) + max_moves
        function = _step if compiled else twins.uncompiled(_step)
        steps = (_Step(job, rules, state_size, max_moves, table, template) for job in JOBS)
        self._jobs = [bind(function, it) for it in steps]
        rooms = [*[self._most] * WRITE, self._longest_line]
        self.kernels = kernels_for_shortcuts(self._jobs[:SET_UP], rooms, self._names)
        """For shortcuts to the jobs, in their order."""

    def pack(self, job: int, given: Words, argument: int = 0) -> bytes:
        """The job is one that always makes a position."""
        made = np.empty(self._most, np.int64)
        return made[: self._jobs[job](given, argument, made)].tobytes()

    def write(self, states: WordGrid) -> list[str] | None:
        """Their texts, unless the template cannot write one of them."""
        lines = np.empty(len(states) * self._longest_line, np.int64)
        if (end := self._jobs[WRITE_EACH](states.ravel(), 0, lines)) == NO_ANSWER:
            return None
        return lines[:end].astype("<u4").tobytes().decode("utf-32-le").split("\n")[:-1]

    def learn(self, moves: list[int], write: Callable[[list[int]], list[str]]) -> list[str]:
        """Their names, which are the same in every position. `write` is asked only for new ones.

        They are kept for as long as this object, up to MOST_NAMES.
        """
        table, known = self._table, self._names
        new = list(filterfalse(known.__contains__, moves))
        if len(known) + len(new) > MOST_NAMES:
            return write(moves)
        names = write(new) if new else []
        with self._lock:
            for move, name in zip(new, map(sys.intern, names), strict=True):
                slot = _slot(table, move)
                table[slot, CODE] = move
                table[slot, NAME_ID] = id(known.setdefault(move, name))  # which fills the slot
        return list(map(known.__getitem__, moves))


def with_word(packed: bytes, index: int, word: int) -> bytes:
    words = np.frombuffer(packed, np.int64).copy()
    words[index] = word
    return words.tobytes()


@kernel
def _step(step: _Step, given: Words, argument: int, made: Words) -> int:
    if step.job == WRITE or step.job == WRITE_EACH:
        return _write(step, given, made)
    legal = given[:0]
    if (step.job == NAME or step.job == PLAY_NAMED) and given[RESULT] == ONGOING:
        legal = given[len(given) - given[MOVE_COUNT] :]
    if step.job == NAME:
        return _name(step, legal, made)
    state, history, move = made[STATE : STATE + step.state_size], given[:0], argument
    if step.job == PLAY_NAMED:
        index = _find(step, legal, argument)
        if index == NO_ANSWER:
            return NO_ANSWER
        move = legal[index]
    made[PLIES] = made[HAS_LAST_MOVE] = made[LAST_MOVE] = 0
    if step.job == START:
        if not 0 <= argument <= MAX_SEED:
            return NO_ANSWER
        _fill(state, history)
        step.rules.start(state, argument)
    elif step.job == SET_UP:
        _fill(state, given)
        history = given[step.state_size :]
    else:
        _fill(state, given[STATE:])
        step.rules.play(state, int(move))
        made[PLIES], made[HAS_LAST_MOVE], made[LAST_MOVE] = given[PLIES] + 1, True, move
        history = given[STATE + step.state_size : len(given) - given[MOVE_COUNT]]
    return _judge(step, history, made)


@inline_kernel
def _write(step: _Step, given: Words, text: Words) -> int:
    """A line for each state. That of a packed position has no end."""
    is_packed, end = step.job == WRITE, 0
    first, last = (STATE, STATE + 1) if is_packed else (0, len(given))
    while first < last:
        end = fill_in(step.template, given[first:], text, end)
        if end == UNWRITABLE or not step.template.longest:
            return NO_ANSWER
        text[end], end, first = LINE_END, end + 1, first + step.state_size
    return end - is_packed


@inline_kernel
def _judge(step: _Step, past: Words, made: Words) -> int:
    """Complete a packed position that has its state, and return its length."""
    rules, start = step.rules, STATE + step.state_size
    state = made[STATE:start]
    end = start + (min(max(state[REVERSIBLE], 0) + 1, HISTORY_LENGTH) if rules.repeats else 0)
    _fill(made[start:end], past)
    count = rules.legal_moves(state, made[end : end + step.max_moves])
    made[MOVE_COUNT], made[RESULT] = count, judge(rules, state, made[start:end], count)
    return end + count


@inline_kernel
def _fill(target: Words, source: Words) -> None:
    """With as much of the source as fits, and then with zeros."""
    for index in range(min(len(target), len(source))):
        target[unsigned(index)] = source[unsigned(index)]
    for index in range(len(source), len(target)):
        target[unsigned(index)] = 0


@inline_kernel
def _name(step: _Step, moves: Words, ids: Words) -> int:
    for index in range(len(moves)):
        ids[unsigned(index)] = _name_id(step, moves[unsigned(index)])
        if not ids[unsigned(index)]:
            return NO_ANSWER
    return len(moves)


@inline_kernel
def _find(step: _Step, moves: Words, name_id: int) -> int:
    """Moves may share a name, which then means the first. So it stops at one that is unnamed."""
    for index in range(len(moves)):
        found = _name_id(step, moves[unsigned(index)])
        if found == name_id or not found:
            return index if found else NO_ANSWER
    return NO_ANSWER


@inline_kernel
def _name_id(step: _Step, move: int) -> int:
    """Or 0. Another thread may be filling the slot with some other move."""
    slot = unsigned(_slot(step.names, move))
    name_id = step.names[slot, NAME_ID]
    return int(name_id) if step.names[slot, CODE] == move else 0


@shared
def _slot(names: WordGrid, move: int) -> int:
    """The one that has the move, or else the empty one where it belongs."""
    slot = move if 0 <= move < NAME_SLOTS else move % NAME_SLOTS
    while names[unsigned(slot), CODE] != move and names[unsigned(slot), NAME_ID]:
        slot = (slot + 1) % NAME_SLOTS
    return slot
