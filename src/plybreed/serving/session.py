"""One player behind any protocol. It loads and thinks in the background, so commands are heard."""

import random
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event, Timer
from typing import NamedTuple

from plybreed.cancellation import Cancellation
from plybreed.errors import InputError, check_range
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.loading import load_with_defaults
from plybreed.players.options import split_options
from plybreed.players.strategy import Host, Turn
from plybreed.protocols.client import Listener
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import MAX_SECONDS
from plybreed.search.levels import TOP_LEVEL
from plybreed.search.limits import DEFAULT_TABLE_MEGABYTES, MAX_DEPTH, MAX_TABLE_MEGABYTES
from plybreed.search.requests import Request

SECONDS_UNLESS_TOLD = 1.0


class Answer(NamedTuple):
    move: str | None
    """None if there is no legal move, or if the player failed."""
    ponder: str | None = None
    error: str | None = None


class Job(NamedTuple):
    position: Position
    request: Request
    listener: Listener
    answer: Callable[[Answer], None]


class Session:
    """All methods are called from one thread. Each job gets exactly one answer."""

    def __init__(self, game: Game, player: str, seed: int | None) -> None:
        self.game, self._text = game, player
        self._seed = random.randint(0, MAX_SEED) if seed is None else seed
        self.level, self.table = TOP_LEVEL, DEFAULT_TABLE_MEGABYTES
        self.name = load_with_defaults(player, game, {}).name
        self._thread = ThreadPoolExecutor(1)
        self._cancellation, self._released = Cancellation(), Event()
        self._host: Future[Host] | None = None
        self._search: Future[None] | None = None
        self._pondered: Job | None = None
        self._silent = self._held = False

    def configure(
        self, game: Game | None = None, level: int | None = None, table: int | None = None
    ) -> None:
        """The player's own options outrank these."""
        level = check_range("The level", self.level if level is None else level, 1, TOP_LEVEL)
        table = self.table if table is None else table
        wanted = game or self.game, level, check_range("The table", table, 1, MAX_TABLE_MEGABYTES)
        if wanted != (self.game, self.level, self.table):
            self._unload()
            self.game, self.level, self.table = wanted

    def load(self) -> Future[Host]:
        self._host = self._host or self._thread.submit(self._load)
        return self._host

    def wait_until_ready(self) -> None:
        """Raises InputError if the player cannot be loaded."""
        self.load().result()

    def new_game(self) -> None:
        self.finish()
        self.load().result().begin()
        self._seed = derive_seed(self._seed, "next game")

    def think(self, job: Job) -> None:
        if job.request.endless and not self._has_own_limit():
            job = job._replace(request=job.request._replace(seconds=SECONDS_UNLESS_TOLD))
        self._start(job, hold=False)

    def think_until_stopped(self, job: Job, hold: bool) -> None:
        """With `hold`, an answer that is ready early still waits for `stop`."""
        self._start(job._replace(request=job.request._replace(analysing=True)), hold)
        self._held = True

    def ponder(self, job: Job) -> None:
        """Think on the opponent's time, which fills the table for `ponder_hit`."""
        self.think_until_stopped(job._replace(request=Request(moves=job.request.moves)), hold=True)
        self._pondered = job

    def ponder_hit(self) -> None:
        if job := self._pondered:
            self._silent = True
            self.stop()
            self._silent = False
            self.think(job)

    def stop(self) -> None:
        """Returns once any answer that is owed has been given."""
        self._cancellation.cancel()
        self._released.set()
        self._wait()

    def finish(self) -> None:
        """Let a search with a limit reach it, and stop any other."""
        if self._held:
            self.stop()
        self._wait()

    def close(self) -> None:
        self.stop()
        self._unload()
        self._thread.shutdown()

    def _has_own_limit(self) -> bool:
        return split_options(self._text)[1].bounded

    def _load(self) -> Host:
        defaults = {"depth": str(MAX_DEPTH), "table": str(self.table)}
        defaults |= {"level": str(self.level)} if self.level < TOP_LEVEL else {}
        player = load_with_defaults(self._text, self.game, defaults)
        host = player.strategy.host(self.game, self._cancellation)
        self.game.position()  # compiles the rules
        host.begin()
        return host

    def _unload(self) -> None:
        self.finish()
        if self._host and not self._host.exception():
            self._host.result().close()
        self._host = None

    def _wait(self) -> None:
        search, self._search = self._search, None
        if search:
            search.result()
        self._pondered, self._held = None, False
        self._cancellation.reset()

    def _start(self, job: Job, hold: bool) -> None:
        self.finish()
        self._released.clear()
        self._search = self._thread.submit(self._run, self.load(), job, hold)

    def _run(self, host: Future[Host], job: Job, hold: bool) -> None:
        try:
            answer = self._choose(host.result(), job)
        except InputError as error:
            answer = Answer(None, error=str(error))
        if hold:
            self._released.wait()
        if not self._silent:
            job.answer(answer)

    def _choose(self, host: Host, job: Job) -> Answer:
        position, request, line = job.position.played_on(), job.request, list[str]()
        if not len(position.move_codes()):
            return Answer(None)
        if request.endless and not request.analysing:
            request = request._replace(clock=host.clock)

        def listen(found: Analysis, rank: int) -> None:
            if rank == 1:
                line[:] = found.pv
            job.listener(found, rank)

        # The engine keeps time by itself, but other players need to be told when it is up.
        alarm = Timer(min(request.budget().hard, MAX_SECONDS), self._cancellation.cancel)
        alarm.start()
        try:
            seed = derive_seed(self._seed, len(position.past()))
            move = position.name(
                host.choose(Turn(position.guessed(seed), seed, request, listen)).move
            )
        finally:
            alarm.cancel()
        return Answer(move, line[1] if line[1:] and line[0] == move else None)
