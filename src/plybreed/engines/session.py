"""One player behind any protocol. It loads and searches in the background, to hear commands."""

import math
import random
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, Timer
from typing import Any, NamedTuple

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.engines.mating import MateFinder
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.loading import load_with_defaults
from plybreed.players.options import split_options
from plybreed.players.strategy import Host, Turn
from plybreed.search.analysis import Analysis, Listener
from plybreed.search.clocks import MAX_SECONDS
from plybreed.search.limits import DEFAULT_HASH_MEGABYTES, MAX_DEPTH, MAX_HASH_MEGABYTES
from plybreed.search.requests import Request
from plybreed.support.cancellation import LONGEST_WAIT, Cancellation, result_of
from plybreed.support.errors import InputError, check_range

SECONDS_UNLESS_TOLD = 1.0


class Answer(NamedTuple):
    move: str | None
    """None if there is no legal move, or if the player failed."""
    ponder: str | None = None
    error: str | None = None


class SearchJob(NamedTuple):
    position: Position
    request: Request
    listener: Listener
    answer: Callable[[Answer], None]
    error: str | None = None
    """Why no search can be made. It is the answer, and is given when one is due."""


class Session:
    """All methods are called from one thread. Each job gets exactly one answer.

    `while_waiting` is called every so often during any wait, which it may end by raising.
    """

    def __init__(self, game: Game, player: str, seed: int | None) -> None:
        self.game, self._text = game, player
        self.while_waiting: Callable[[], None] = lambda: None
        self.searching_since: float | None = None
        self._seed = random.randint(0, MAX_SEED) if seed is None else seed
        self.level: float = TOP_LEVEL
        self.hash_megabytes, self.threads = DEFAULT_HASH_MEGABYTES, 1
        self.name = load_with_defaults(player, game, {}).name
        self._thread = ThreadPoolExecutor(1)
        self._cancellation, self._released = Cancellation(), Event()
        self._host: Future[Host] | None = None
        self._search: Future[None] | None = None
        self._pondered: SearchJob | None = None
        self._silent = self._held = self._was_ready = False

    def configure(
        self,
        game: Game | None = None,
        level: float | None = None,
        hash_megabytes: int | None = None,
        threads: int | None = None,
    ) -> None:
        """The player's own options outrank these."""
        level = self.level if level is None else level
        check_range("The level", math.floor(level), 1, TOP_LEVEL)
        megabytes = self.hash_megabytes if hash_megabytes is None else hash_megabytes
        megabytes = check_range("The hash size", megabytes, 1, MAX_HASH_MEGABYTES)
        wanted = game or self.game, level, megabytes, threads or self.threads
        if wanted != (self.game, self.level, self.hash_megabytes, self.threads):
            self._unload()
            self.game, self.level, self.hash_megabytes, self.threads = wanted

    def load(self) -> Future[Host]:
        self._host = self._host or self._thread.submit(self._load)
        return self._host

    def wait_until_ready(self) -> None:
        """Raises InputError if the player cannot be loaded."""
        self._wait_for(self.load())
        self.load().result()
        self._was_ready = True

    def new_game(self) -> None:
        self.finish()
        self.wait_until_ready()
        self.load().result().begin()
        self._seed = derive_seed(self._seed, "next game")

    def search(self, job: SearchJob) -> None:
        if job.request.endless and not split_options(self._text)[1].bounded:
            job = job._replace(request=job.request._replace(seconds=SECONDS_UNLESS_TOLD))
        self._start(job, hold=False)

    def search_infinite(self, job: SearchJob, hold: bool) -> None:
        """With `hold`, an answer that is ready early still waits for `stop`."""
        self._start(job._replace(request=job.request._replace(analysing=True)), hold)
        self._held = True

    def ponder(self, job: SearchJob) -> None:
        """Search on the opponent's time, which fills the hash table for `ponder_hit`."""
        self.search_infinite(job._replace(request=Request(moves=job.request.moves)), hold=True)
        self._pondered = job

    def ponder_hit(self) -> None:
        if job := self._pondered:
            self._silent = True
            self.stop()
            self._silent = False
            self.search(job)

    def interrupt(self) -> None:
        """Cut the search short, without waiting for it."""
        self._cancellation.cancel()
        self._released.set()

    def stop(self) -> None:
        """Returns once any answer that is owed has been given."""
        self.interrupt()
        self._wait()

    def finish(self) -> None:
        """Let a search with a limit reach it, and stop any other."""
        if self._held:
            self.stop()
        self._wait()

    def close(self) -> None:
        self.interrupt()
        result_of(self._thread.submit(self._close_host))  # after any load or search
        self._thread.shutdown()
        if self._search:
            self._search.result()

    def _load(self) -> Host:
        defaults = {"depth": str(MAX_DEPTH), "hash": str(self.hash_megabytes)}
        defaults |= {"threads": str(self.threads)}
        defaults |= {"level": str(self.level)} if self.level < TOP_LEVEL else {}
        player = load_with_defaults(self._text, self.game, defaults)
        host = player.strategy.host(self.game, self._cancellation)
        self.game.position()  # compiles the rules
        if self.game.protocol == "uci":
            self._mate_finder = MateFinder(self.game, self._cancellation)
        host.begin()
        return host

    def _unload(self) -> None:
        self.finish()
        if self._host:
            self._wait_for(self._host)
        self._close_host()

    def _close_host(self) -> None:
        host, self._host = self._host, None
        if host and not host.exception():
            host.result().close()

    def _wait_for(self, future: Future[Any]) -> None:
        while not wait([future], LONGEST_WAIT).done:
            self.while_waiting()

    def _wait(self) -> None:
        if self._search:
            self._wait_for(self._search)
            self._search.result()
        self._search, self._pondered, self._held = None, None, False
        self._cancellation.reset()

    def _start(self, job: SearchJob, hold: bool) -> None:
        """Once a GUI has been told that we are ready, its clock runs while the player reloads."""
        self.finish()
        self._released.clear()
        asked = time.perf_counter() if self._was_ready else None
        self._search = self._thread.submit(self._run, self.load(), job, hold, asked)

    def _run(self, host: Future[Host], job: SearchJob, hold: bool, asked: float | None) -> None:
        self.searching_since = now = time.perf_counter()
        job = job._replace(request=job.request.after(now - (asked or now)))
        try:
            answer = (
                Answer(None, error=job.error) if job.error else self._choose(host.result(), job)
            )
        except InputError as error:
            answer = Answer(None, error=str(error))
        self.searching_since = None
        if hold:
            self._released.wait()
        if not self._silent:
            job.answer(answer)

    def _choose(self, host: Host, job: SearchJob) -> Answer:
        position, request, line = job.position.played_on(), job.request, list[str]()
        if not len(position.move_codes()):
            return Answer(None)
        if request.endless and not request.analysing:
            request = request._replace(clock=host.clock)

        def listen(found: Analysis, multipv: int) -> None:
            if multipv == 1:
                line[:] = found.pv
            job.listener(found, multipv)

        # Alpha-beta keeps time by itself, but other players need to be told when it is up.
        alarm = Timer(min(request.budget().hard, MAX_SECONDS), self._cancellation.cancel)
        started, seed = time.perf_counter(), derive_seed(self._seed, len(position.past()))
        turn = Turn(position.determinized(seed), seed, request, listen)
        if alarm.interval < MAX_SECONDS:  # its thread costs as much as a shallow search
            alarm.start()
        try:
            choice = self._mate_finder.choose(host, turn) if request.mate else host.choose(turn)
        finally:
            alarm.cancel()
        move = position.name(choice.move)
        if not line:  # as from a book, or a player that does not search
            job.listener(Analysis.unscored(move, time.perf_counter() - started), 1)
        forced = len(position.move_codes()) == 1  # and so searched too briefly to predict a reply
        return Answer(move, line[1] if line[1:] and line[0] == move and not forced else None)
