"""What a GUI or a referee asks of one move, and how much time that allows."""

import math
import sys
from typing import NamedTuple

from plybreed.native import shared
from plybreed.search.clocks import MIN_SECONDS, Clock

UNLIMITED = sys.maxsize  # beyond the greatest depth or count of nodes that can be asked for
MOVES_TO_PLAN_FOR = 25
SHARE_OF_INCREMENT = 0.8
OVERRUN = 2.5  # an iteration under way may take this many times the move's share
MOST_OF_CLOCK = 0.4  # but never more of what is left
RESERVE = 0.05  # seconds kept on the clock for pipes and a busy machine


class Budget(NamedTuple):
    """In seconds."""

    soft: float = math.inf
    """No iteration starts after this."""
    hard: float = math.inf


class Request(NamedTuple):
    """These limits add to the player's own."""

    clock: Clock | None = None
    """What the mover has left."""
    other_clock: Clock | None = None
    seconds: float = math.inf
    depth: int = UNLIMITED
    nodes: int = UNLIMITED
    moves: tuple[int, ...] = ()
    """The codes of the moves to choose among, if not all."""
    lines: int = 1
    """How many of the best moves to follow."""
    analysing: bool = False
    """The score is wanted too, so a forced move is searched and no book is opened."""
    overhead: float = 0.0
    """Seconds that each move loses from the clock on its way to the referee."""
    mate: int = 0
    """If not 0, any mate within so many moves must be found. An engine's session sees to that."""

    @property
    def endless(self) -> bool:
        untimed = self.clock is None and self.seconds == math.inf
        return untimed and self.depth == self.nodes == UNLIMITED

    def after(self, seconds: float) -> "Request":
        """What is left of it once so long has passed, which is never quite nothing.

        A GUI that asks for a move on an empty clock must mean the increment to pay for it.
        """
        clock = self.clock
        if clock:
            left = clock.base if clock.base > 0 else clock.increment
            clock = clock._replace(base=max(left - seconds, MIN_SECONDS))
        return self._replace(clock=clock, seconds=max(self.seconds - seconds, MIN_SECONDS))

    def budget(self, own_seconds: float | None = None) -> Budget:
        fixed = min(self.seconds, own_seconds or math.inf)
        if self.clock is None:
            return Budget(fixed, fixed)
        return share_of_clock(self.clock, self.overhead, fixed)


@shared
def share_of_clock(clock: Clock, overhead: float, most: float) -> Budget:
    """One move's, which is to take no more than `most` seconds."""
    left = clock.base - overhead
    left = max(left - RESERVE, left / 10, 0.0)
    moves = min(clock.moves_to_go or MOVES_TO_PLAN_FOR, MOVES_TO_PLAN_FOR)
    share = left / moves + SHARE_OF_INCREMENT * clock.increment
    share = max(share - overhead, share / 4)
    hard = min(OVERRUN * share, MOST_OF_CLOCK * left)
    return Budget(min(hard / 4, most), min(hard, most))
