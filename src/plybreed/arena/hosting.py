"""Games in which Python chooses for a seat: the game loop pauses there, and is told the move."""

from collections.abc import Callable

import numpy as np

from plybreed.arena import loop
from plybreed.brains.brain import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Nothing, WordGrid, Words, bind_all, kernel
from plybreed.players.strategy import ForfeitError, Host


def pausing_seat() -> Seat:
    begin, choose = bind_all(Nothing(), ignore_parameters, _pause)
    return Seat(begin, choose, scores=np.zeros(0), work=np.zeros(1, np.int64))


@kernel
def _pause(_: Nothing, state: Words, history: Words, moves: Words, seed: int) -> int:
    return loop.PAUSED


class HostedTable:
    """`hosts` holds the host of each seat that has one, by its index."""

    def __init__(
        self, game: Game, table: loop.Table, hosts: dict[int, Host], report: Callable[[str], None]
    ) -> None:
        self.game, self.table, self.hosts, self.report = game, table, hosts, report
        self._open_game, self._play_on, self._make_move = bind_all(
            table, loop.open_game, loop.play_on, loop.make_move
        )

    def play_schedule(self, schedule: WordGrid, results: WordGrid) -> None:
        """As `loop.play_schedule`."""
        rows = iter(results)
        for entry in schedule:
            for number in range(
                entry[loop.FIRST_GAME], entry[loop.FIRST_GAME] + entry[loop.GAME_COUNT]
            ):
                self._play_game(entry, number, next(rows))

    def _play_game(self, entry: Words, number: int, result: Words) -> None:
        for host in self.hosts.values():
            host.begin()
        self._open_game(entry, number, result)
        self._play_on(entry, number, result)
        while result[loop.POINTS] == loop.PAUSED and not self.table.abandon[0]:
            position = Position(self.game, self.table.state.copy(), self.table.history.copy())
            seat = position.mover ^ number % 2
            try:
                move = self.hosts[seat].choose(
                    position, loop.move_seed(entry, number, result[loop.PLIES])
                )
            except ForfeitError as forfeit:
                result[loop.POINTS], result[loop.FORFEIT] = 2 * seat, 1
                if not self.table.abandon[0]:
                    self.report(f"Game {number + 1} is forfeited. {forfeit}")
                return
            self._make_move(position.move_codes().tolist().index(move), result)
            self._play_on(entry, number, result)
