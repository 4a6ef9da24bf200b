"""SampledSearch's earlier home."""

from plybreed.players.searching import SampledSearch

__all__ = ["SampledSearch"]
