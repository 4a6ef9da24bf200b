"""A brain under a compiled search."""

from collections.abc import Hashable
from pkgutil import resolve_name
from typing import ClassVar

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints, compile_ahead
from plybreed.players.spares import Spares
from plybreed.players.strategy import Choice, Host, Strategy, Turn
from plybreed.search.analysis import Analysis
from plybreed.search.driver import Driver
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.seating import seat_for
from plybreed.support.cancellation import Cancellation

FORCED_MOVE_NODES = 2000  # a millisecond or two, for a score to show

_spares = Spares[Driver]()


class LimitedSearch(Strategy):
    """A brain, and the limits that it searches under."""

    driver_name: ClassVar[str]
    """As `module:Class`, so that a player imports only its own."""

    def __init__(self, brain: Brain, limits: Limits) -> None:
        self.brain, self.limits, self.threads = brain, limits, limits.threads
        self.timed = limits.timed
        self.driver: type[Driver] = resolve_name(self.driver_name)
        compile_ahead(*self.driver.kernels)

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        driver = self.driver(game, self.brain, self.limits, Cancellation(cancellation))
        return _SearchHost(driver, self.limits)

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat | Host:
        if self._needs_python:
            return self.host(game, cancellation)
        return self.compiled_seat(game, cancellation)

    def compiled_seat(self, game: Game, cancellation: Cancellation) -> Seat:
        driver = self.driver(game, self.brain, self.limits, cancellation)
        return seat_for(driver.compiled, self.limits)

    def seating(self) -> Hashable:
        return self if self._needs_python else (self.driver, self.brain.seating(), self.limits)

    @property
    def _needs_python(self) -> bool:
        """Only Python can start threads, or call an evaluation that is written in it."""
        return self.threads > 1 or Offer.COMPILED not in self.brain.offers

    def parameters(self) -> Ints:
        return self.brain.parameters()

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        driver = _spares.take(self, position.game)
        driver = driver or self.driver(position.game, self.brain, self.limits, Cancellation())
        driver.new_game()
        found = driver.search(position, seed, Request(self.limits.clock), all_moves=all_moves)
        _spares.keep(self, position.game, driver, found.seconds)
        return found


class AlphaBetaSearch(LimitedSearch):
    driver_name = "plybreed.search.alpha_beta.analysing:AlphaBeta"


class PimcSearch(LimitedSearch):
    driver_name = "plybreed.search.pimc.analysing:Pimc"


class TreeSearch(LimitedSearch):
    driver_name = "plybreed.search.mcts.analysing:Mcts"

    def seating(self) -> Hashable:
        """A guide holds its own scripts, which are no parameters."""
        return self if Offer.GUIDANCE in self.brain.offers else super().seating()


class InformationSetSearch(TreeSearch):
    driver_name = "plybreed.search.mcts.analysing:Ismcts"


class _SearchHost(Host):
    def __init__(self, driver: Driver, limits: Limits) -> None:
        self.driver, self.clock = driver, limits.clock
        self._last_side: int | None = None

    def begin(self) -> None:
        self.driver.new_game()

    def choose(self, turn: Turn) -> Choice:
        position, seed, request, listener = turn
        if len(moves := position.move_codes()) == 1 and not request.analysing:
            if not listener:
                return Choice(int(moves[0]))
            request = request._replace(nodes=min(request.nodes, FORCED_MOVE_NODES))
        if position.game.hides_information and self._last_side not in (None, position.mover):
            self.begin()  # what it has kept would tell of the other side's cards
        self._last_side = position.mover
        best = self.driver.search(position, seed, request, listener).best
        return Choice(position.read_move(best), self.driver.score)
