"""Lazy SMP: further threads search the same position, and share only the transposition table.

Their results are never read. What they store lets the main thread cut its own search short.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plybreed.brains.brain import ValueBrain
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind_all, kernel
from plybreed.search.alpha_beta import deepening
from plybreed.search.alpha_beta.thread import SharedTables, Thread, thread_for
from plybreed.search.limits import Limits
from plybreed.support.cancellation import Cancellation, Pool


class Helpers:
    def __init__(self, game: Game, brain: ValueBrain, limits: Limits, shared: SharedTables) -> None:
        self._brain, self._cancellation, self._threads = brain, Cancellation(), list[Thread]()
        for _ in range(limits.threads - 1):
            thread = thread_for(game, brain, limits, self._cancellation)
            tables = thread.tables._replace(deep=shared.deep, shallow=shared.shallow)
            self._threads.append(thread._replace(tables=tables))
        steps = deepening.begin, deepening.set_position, _deepen_until_stopped
        self._steps: list[list[Callable[..., None]]] = [
            bind_all(it, *steps) for it in self._threads
        ]

    @property
    def nodes(self) -> int:
        return sum(int(thread.root.nodes[0]) for thread in self._threads)

    def new_game(self) -> None:
        for begin, _, _ in self._steps:
            begin(self._brain.parameters())

    @contextmanager
    def searching(self, position: Position, seed: int, node_limit: int) -> Iterator[None]:
        """Each has its own order for the root's moves, and every other one starts a ply deeper."""
        self._cancellation.reset()
        with Pool(len(self._threads) or 1) as pool:
            try:
                for number, (_, set_position, deepen) in enumerate(self._steps, 1):
                    set_position(
                        position.state(), position.history(), position.move_codes(), seed ^ number
                    )
                    root = self._threads[number - 1].root
                    root.node_limit[0], root.depth[0] = node_limit, number % 2
                    pool.submit(deepen)
                yield
            finally:
                self._cancellation.cancel()


@kernel
def _deepen_until_stopped(thread: Thread) -> None:
    while thread.root.depth[0] < thread.settings.max_depth and deepening.deepen(thread):
        pass
