"""Position's earlier home."""

from plybreed.games.game import Position

__all__ = ["Position"]
