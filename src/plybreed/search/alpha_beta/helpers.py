"""Lazy SMP: further threads search the same position, and share only the transposition table.

Their results are never read. What they store lets the main thread cut its own search short.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from plybreed.brains.brain import ValueBrain
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.alpha_beta import deepening
from plybreed.search.alpha_beta.thread import SearchThread, SharedTables, thread_for
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import Limits
from plybreed.support.cancellation import Cancellation, Pool


class Helpers:
    def __init__(self, game: Game, brain: ValueBrain, limits: Limits, shared: SharedTables) -> None:
        self._brain, self._cancellation, self._threads = brain, Cancellation(), list[SearchThread]()
        for _ in range(limits.threads - 1):
            thread = thread_for(game, brain, limits, self._cancellation)
            tables = thread.tables._replace(deep=shared.deep, shallow=shared.shallow)
            self._threads.append(thread._replace(tables=tables))
        self._searches = [deepening.compiled(it) for it in self._threads]

    @property
    def nodes(self) -> int:
        return sum(int(thread.root.nodes[0]) for thread in self._threads)

    def new_game(self) -> None:
        for search in self._searches:
            search.begin(self._brain.parameters())

    @contextmanager
    def searching(self, position: Position, seed: int, node_limit: int) -> Iterator[None]:
        """Each has its own order for the root's moves, and every other one starts a ply deeper."""
        self._cancellation.reset()
        with Pool(len(self._threads)) as pool:
            try:
                given = position.state(), position.history(), position.move_codes()
                for number, search in enumerate(self._searches, 1):
                    search.start(*given, seed ^ number)
                    root = self._threads[number - 1].root
                    root.node_limit[0], root.sure_nodes[0] = node_limit, 0
                    root.depth[0] = min(number % 2, search.task.depth[0] - 1)
                    pool.submit(_step_until_stopped, search)
                yield
            finally:
                self._cancellation.cancel()


def _step_until_stopped(search: CompiledSearch) -> None:
    while search.step():
        pass
