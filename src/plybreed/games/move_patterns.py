"""What a game can tell of each move, so that the order in which to search them can be learned."""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.games.tactics import Tactics
from plybreed.native import Grid, Shorts, Words

LOGIT = 1500  # in an ordering score

ListPatterns = Callable[[Words, Words, Grid, Words], int]
"""(state, moves, patterns, scores): list the candidate moves, and return their count. Each has a
row of its patterns' numbers, and the ordering score that it has before any learning."""


class MovePatterns(NamedTuple):
    total: int
    each_move: int
    lister: Callable[[], ListPatterns]
    tactics: Callable[[Shorts], Tactics]
    """Given a weight for each pattern: the game's tactics, with those added to ordering scores."""
