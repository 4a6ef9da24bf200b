"""What a package builds on to add a brain, a searcher or a selection (docs/guides/extending.md)."""

from plybreed.brains.brain import Brain, Offer
from plybreed.players.searchers import Searcher
from plybreed.training.evolution.selection import MatingPool, Selection

__all__ = ["Brain", "MatingPool", "Offer", "Searcher", "Selection"]
