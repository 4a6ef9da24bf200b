"""What every compiled search offers, so that one kernel and one driver can run them all.

To find a move, fill in the task, restart the stopwatch, `start`, `step` until that returns False,
and `report`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import MAX_PLAYERS
from plybreed.native import Floats, Ints, Words
from plybreed.search.limits import Limits
from plybreed.search.stopwatch import Stopwatch

LONGEST_LINE = 1024  # plies


class Task(NamedTuple):
    """What is asked of a move. All but the first are single words."""

    stopwatch: Stopwatch
    depth: Words
    nodes: Words
    given_moves: Words
    """Whether to search just the moves that `start` is given, and not the game's candidates."""
    all_moves: Words
    """Whether each of those needs its exact score."""
    lines: Words
    """How many of the best moves' lines will be read. With none, the line may fall short."""


class Report(NamedTuple):
    """What a search has found. All but the first and last are single numbers."""

    returns: Floats
    """By side, outside a plain duel: the mean return that its team can expect."""
    chance: Floats
    """In a plain duel: the mover's, with a draw as a half."""
    score: Words
    """As in `scores`. Where a search deals in chances, it is their log odds.

    Outside a plain duel it is the mover's expected return, and in a duel half of its lead.
    """
    depth: Words
    nodes: Words
    pv_length: Words
    pv: Words
    """The principal variation, which begins with the move to play."""


class CompiledSearch(NamedTuple):
    begin: Callable[[Ints], None]
    """(parameters): forget the last game, and play the next with these."""

    start: Callable[[Words, Words, Words, int], None]
    """(state, history, moves, seed): take up the task in this position."""

    step: Callable[[], bool]
    """Search a little further, and return whether the task's limits leave more to do."""

    report: Callable[[], None]
    """Bring `found` up to date. The search may go on afterwards."""

    task: Task
    found: Report


def new_task(limits: Limits, stopwatch: Stopwatch) -> Task:
    words = np.array([[limits.depth], [limits.nodes], [False], [False], [0]], np.int64)
    return Task._make([stopwatch, *words])


def new_report() -> Report:
    words = np.zeros((4, 1), np.int64)
    return Report._make(
        [np.zeros(MAX_PLAYERS), np.zeros(1), *words, np.zeros(LONGEST_LINE, np.int64)]
    )
