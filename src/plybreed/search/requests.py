"""What a GUI or a referee asks of one move, and how much time that allows."""

import math
from typing import NamedTuple

from plybreed.search.clocks import Clock
from plybreed.search.limits import MAX_DEPTH, MAX_NODES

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
    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES
    moves: tuple[int, ...] = ()
    """The codes of the moves to choose among, if not all."""
    lines: int = 1
    """How many of the best moves to follow."""
    analysing: bool = False
    """The score is wanted too, so a forced move is searched and no book is opened."""

    @property
    def endless(self) -> bool:
        return (self.clock, self.seconds, self.depth, self.nodes) == (
            None,
            math.inf,
            MAX_DEPTH,
            MAX_NODES,
        )

    def budget(self, own_seconds: float | None = None) -> Budget:
        fixed = min(self.seconds, own_seconds or math.inf)
        if self.clock is None:
            return Budget(fixed, fixed)
        left = max(self.clock.base - RESERVE, self.clock.base / 10, 0)
        moves = min(self.clock.moves_to_go or MOVES_TO_PLAN_FOR, MOVES_TO_PLAN_FOR)
        share = left / moves + SHARE_OF_INCREMENT * self.clock.increment
        hard = min(OVERRUN * share, MOST_OF_CLOCK * left)
        return Budget(min(hard / 4, fixed), min(hard, fixed))
