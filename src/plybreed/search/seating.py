"""Any compiled search as a seat in the game loop. It keeps its own time, and needs no Python."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.seats import OUT_OF_TIME, Seat
from plybreed.native import Floats, Ints, Words, bind_all, copy_words, inline_kernel, kernel
from plybreed.search.clocks import after_move, clock_in
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import Limits
from plybreed.search.requests import share_of_clock
from plybreed.search.stopwatch import elapsed, restart


class _SeatedSearch(NamedTuple):
    search: CompiledSearch
    seconds: Floats
    """One number: the most that any move may take."""
    control: Floats
    """The game clock that each game begins with, if there is one."""
    clock: Floats


def seat_for(search: CompiledSearch, limits: Limits) -> Seat:
    seconds, control = np.array([limits.seconds or math.inf], float), limits.clock or ()
    seated = _SeatedSearch(search, seconds, np.array(control, float), np.array(control, float))
    begin, choose = bind_all(seated, _begin, _choose)
    found = search.found
    return Seat(begin, choose, np.zeros(0), found.nodes, found.score, clock=seated.clock)


@kernel
def _begin(seated: _SeatedSearch, parameters: Ints) -> None:
    copy_words(seated.clock, seated.control)
    seated.search.begin(parameters)


@kernel
def _choose(seated: _SeatedSearch, state: Words, history: Words, moves: Words, seed: int) -> int:
    search, seconds = seated.search, seated.seconds[0]
    if len(seated.clock):
        budget = share_of_clock(clock_in(seated.clock), 0.0, seconds)
        restart(search.task.stopwatch, budget.soft, budget.hard)
    elif seconds < math.inf:
        restart(search.task.stopwatch, seconds, seconds)
    index = best_index(search, state, history, moves, seed)
    return OUT_OF_TIME if len(seated.clock) and not _press_clock(seated) else index


@inline_kernel
def best_index(
    search: CompiledSearch, state: Words, history: Words, moves: Words, seed: int
) -> int:
    """Its stopwatch is running. A forced move takes no search."""
    index = 0
    if len(moves) > 1:
        search.start(state, history, moves, seed)
        while search.step():
            pass
        search.report()
        while index < len(moves) - 1 and moves[index] != search.found.pv[0]:
            index += 1
    return index


@inline_kernel
def _press_clock(seated: _SeatedSearch) -> bool:
    """Returns whether the move was in time."""
    clock, seconds = clock_in(seated.clock), elapsed(seated.search.task.stopwatch)
    left = after_move(clock, seconds, clock_in(seated.control))
    seated.clock[0], seated.clock[2] = left.base, left.moves_to_go
    return seconds <= clock.base
