"""Solving a game on a user's behalf, and keeping its perfect player."""

import math
from collections.abc import Callable
from numbers import Real
from pathlib import Path

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.storage import TENSOR_SUFFIX, write_player
from plybreed.search.solving.solution import Budget, Solution
from plybreed.search.solving.solver import solve_game
from plybreed.support.callbacks import shown
from plybreed.support.errors import InputError, check_range
from plybreed.support.interrupts import uninterrupted
from plybreed.support.writing import check_new_file

FEWEST_MEGABYTES, MOST_MEGABYTES = 16, 1 << 20


def solve_and_save(
    game: Game,
    start: Position | None,
    minutes: float,
    megabytes: int,
    out: Path | None,
    force: bool,
    listener: Callable[[Solution], object],
) -> Solution:
    """The player is written if the solution has a `brain`. That may be so after Ctrl-C too."""
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 < minutes <= math.inf:
        raise InputError(f"The minutes must be a number above 0, not {shown(minutes)}.")
    memory = check_range("The memory, in MB,", megabytes, FEWEST_MEGABYTES, MOST_MEGABYTES) << 20
    if out and out.suffix.lower() != TENSOR_SUFFIX:
        raise InputError(f"The player is saved as {TENSOR_SUFFIX}: try {out.stem}{TENSOR_SUFFIX}.")
    if out:
        check_new_file(out, force)
    budget = Budget(60 * minutes, memory=memory, wants_player=bool(out), listener=listener)
    try:
        return solve_game(game, start, budget)
    except MemoryError:
        raise InputError(
            f"This machine cannot spare {megabytes:,} MB. Allow less memory."
        ) from None
    finally:
        if out and budget.known and budget.known.brain:
            with uninterrupted():
                write_player(out, game, budget.known.brain)
