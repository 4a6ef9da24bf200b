"""Keeping an analysis's working memory for the next, since making it takes a millisecond."""

from threading import Lock
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from plybreed.games.game import Game

QUICK_SECONDS = 0.1  # a longer analysis would gain nothing, and may have filled a large table
MOST_KEPT = 16

Memory = TypeVar("Memory")


class Spares(Generic[Memory]):
    """One for each of the last few strategies, while it lives. What is taken is for one thread."""

    def __init__(self) -> None:
        self._kept = WeakKeyDictionary[object, tuple[Game, Memory]]()
        self._lock = Lock()

    def take(self, strategy: object, game: Game) -> Memory | None:
        """A game that is loaded again is equal to the last, but may have other rules."""
        with self._lock:
            its_game, memory = self._kept.pop(strategy, (None, None))
        return memory if its_game is game else None

    def keep(self, strategy: object, game: Game, memory: Memory, seconds: float) -> None:
        if seconds < QUICK_SECONDS:
            with self._lock:
                self._kept[strategy] = game, memory
                if len(self._kept) > MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
