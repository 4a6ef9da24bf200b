"""Levels of play. A weak one looks less far, weighs few moves and overlooks replies, as people do.

One number, the *effort*, runs from carelessness at 0 to full strength at 1. What an effort is worth
depends on the player and the game, so `training/ladders.py` measures where the levels belong.
`shortlists.py` has what a level does at the root, and `oversights.py` what it does below.
"""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from plybreed.brains.brain import Brain
from plybreed.brains.ladders import MOST_NODES, TOP_LEVEL, Ladder, Level

GLANCE = 0.2  # up to this effort it plays by first impressions, and searches nothing


class Efforts(NamedTuple):
    """The range of one kind of search."""

    search: str
    full_nodes: int
    usual_least: float
    """The effort of level 1, for a player whose ladder was never measured."""

    def level(self, effort: float) -> Level:
        searching = max(effort - GLANCE, 0) / (1 - GLANCE)
        return Level(round(self.full_nodes**searching), round((1 - effort) ** 2, 4))

    def as_played(self, effort: float) -> float:
        """That of its whole number of nodes. Where those are few, one more is worth much."""
        nodes = self.level(effort).nodes
        return GLANCE + (1 - GLANCE) * math.log(nodes, self.full_nodes) if nodes > 1 else effort

    def ladder(self, efforts: Iterable[float], steps: Iterable[int] = ()) -> Ladder:
        return Ladder(self.search, tuple(map(self.level, efforts)), tuple(steps))

    @cache  # noqa: B019 - there are only three, and evolution asks for each child's
    def usual_ladder(self) -> Ladder:
        step = (1 - self.usual_least) / (TOP_LEVEL - 1)
        return self.ladder(1 - step * below for below in reversed(range(TOP_LEVEL)))

    def ladder_of(self, brain: Brain) -> Ladder:
        own = brain.ladder
        return own if own and own.search == self.search else self.usual_ladder()


ALPHA_BETA = Efforts("alpha-beta", MOST_NODES, 0.36)
TREE_SEARCH = Efforts("tree search", 10_000, 0.36)
NO_SEARCH = Efforts("no search", 1, GLANCE)
LEVELS, TREE_LEVELS = ALPHA_BETA.usual_ladder().levels, TREE_SEARCH.usual_ladder().levels
