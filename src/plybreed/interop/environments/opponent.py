"""One of our players, seated in an environment that may be copied."""

from functools import cached_property
from typing import Any

from plybreed.games.position import Position
from plybreed.players.player import Player
from plybreed.players.strategy import Host, Strategy, Turn
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation


class Opponent:
    """Its host holds compiled code or a process, so a copy seats the player anew.

    A search keeps its tables from move to move. To answer as the original would, the copy's goes
    through this game's turns again. That is no use against a clock, or for a strategy that is its
    own host, and so was copied whole.
    """

    def __init__(self, player: Player) -> None:
        self._player, self._turns, self._has_begun = player, list[Turn](), False
        self._request = Request(self._host.clock)

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name != "_host"}

    def begin(self) -> None:
        self._turns, self._has_begun = [], False
        self._host.begin()
        self._has_begun = True

    def choose(self, position: Position, seed: int) -> int:
        turn = Turn(position.determinized(seed), seed, self._request)
        move = self._host.choose(turn).move
        self._turns.append(turn)
        return move

    def close(self) -> None:
        if "_host" in vars(self):
            self._host.close()

    @cached_property
    def _host(self) -> Host:
        strategy = self._player.strategy
        host = strategy.host(self._player.game, Cancellation())
        if self._has_begun:
            host.begin()
        if not (strategy.timed or isinstance(host, Strategy)):
            for turn in self._turns:
                host.choose(turn)
        return host
