"""Worker processes, for a game whose rules need the interpreter and so gain nothing from threads.

Each is a fresh interpreter that is sent pickles through its standard input. So nothing is forked,
the user's script is not run again, and a worker ends with its input, however its parent has ended.
"""

import io
import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, lru_cache
from itertools import islice
from queue import Empty, SimpleQueue
from typing import IO, Any, NoReturn

import cloudpickle

from plybreed.arena.play.batches import Matchup, Played, Worker, split_into_batches
from plybreed.arena.play.executors import Job, Result, Task, Threads
from plybreed.arena.play.hosting import Conditions
from plybreed.games.game import Game
from plybreed.games.random_play import play_at_random
from plybreed.support.cancellation import LONGEST_WAIT, Cancellation, CancelledError
from plybreed.support.errors import InputError, describe_failure
from plybreed.support.interrupts import descendants, kill_all
from plybreed.support.processes import EXIT_SECONDS, OWN_GROUP_ON_WINDOWS, kill_process_tree

START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
LENGTH_BYTES = 8
PLAYERS_KEPT = 16
MIN_BATCH = 2  # games, which take milliseconds in plain Python
GAMES_COMPARED, PLIES_COMPARED = 3, 50
PLAYS_DIFFERENTLY = (
    "The rules play differently in another process. Has their file changed since it was imported, "
    "or do they depend on the order of a set?"
)

log = logging.getLogger(__name__)


class Processes(Threads):
    """Each thread waits on a process. Until all have started, this one takes jobs too."""

    is_in_this_process = False

    def __init__(
        self, game: Game, cancellation: Cancellation, conditions: Conditions, workers: int | None
    ) -> None:
        super().__init__(game, cancellation, conditions, workers)
        self._lock = threading.Lock()
        self._reset()

    def play(self, matchups: Sequence[Matchup]) -> Iterator[Played]:
        """A worker knows a player again by its pickle, and so keeps any engine running."""
        players = {id(it): it for matchup in matchups for it in matchup.players}
        sealed = cache(lambda identity: _Sealed(players[identity], self.game))
        batches = (
            _Batch(batch, lambda player: sealed(id(player)))
            for batch in split_into_batches(matchups, self.workers, MIN_BATCH)
        )
        return self.map(Worker.play, batches)

    def drop_work(self) -> None:
        super().drop_work()
        self._reset()

    def close(self) -> None:
        self.cancellation.cancel()
        with self._lock:
            children = list(self._children)
        try:
            for child in children:
                child.dismiss()
        finally:
            for child in children:
                child.end()
        super().close()
        self._here.close()

    def _reset(self) -> None:
        self._here = Worker(self.game, self.cancellation, self.conditions)
        self._children, self._idle = list[_Child](), SimpleQueue[Worker | _Child]()
        self._idle.put(self._here)
        self._is_started, self._ready = False, 0

    def _run(self, task: Task[Job, Result], job: Job) -> Result:
        self._start()
        hand = _next_of(self._idle, self.cancellation)
        while hand is self._here and self._ready == self.workers:
            hand = _next_of(self._idle, self.cancellation)
        try:
            return task(hand, job) if isinstance(hand, Worker) else hand.run(task, job)
        finally:
            self._idle.put(hand)

    def _start(self) -> None:
        with self._lock:
            self.cancellation.check()
            if self._is_started:
                return
            self._is_started = True
            try:
                setup = cloudpickle.dumps((self.game, self.conditions))
                for _ in range(self.workers):
                    self._children.append(child := _Child(self.game, self.cancellation))
                    _in_thread(self._greet, child, setup, self._idle)
            except (InputError, OSError) as error:
                _note_one_core(describe_failure(error))

    def _greet(self, child: "_Child", setup: bytes, idle: "SimpleQueue[Any]") -> None:
        try:
            if child.ask(setup) != _sample_of(self.game):
                raise InputError(PLAYS_DIFFERENTLY)
        except Exception as error:
            if not child.is_dismissed and not isinstance(error, CancelledError):
                _note_one_core(describe_failure(error))
        else:
            with self._lock:
                self._ready += idle is self._idle
            idle.put(child)


class _Child:
    def __init__(self, game: Game, cancellation: Cancellation) -> None:
        self._game, self._cancellation, self.is_dismissed = game, cancellation, False
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", START, *map(os.fspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **os.environ},
            start_new_session=True,  # so that Ctrl-C reaches only us
            creationflags=OWN_GROUP_ON_WINDOWS,
        )
        self._has_worked = False
        self._orders, self._answers = SimpleQueue[bytes](), SimpleQueue[bytes]()
        _in_thread(_write_all, self._process.stdin, self._orders)
        _in_thread(_read_all, self._process.stdout, self._answers)

    def run(self, task: Task[Job, Result], job: Job) -> Result:
        self._has_worked = True
        return self.ask(_dumps((task, job), self._game))

    def ask(self, order: bytes) -> Any:
        self._orders.put(order)
        if not (answer := _next_of(self._answers, self._cancellation)):
            self._answers.put(answer)
            self._cancellation.check()
            raise InputError(
                f"A worker process has died, with the code {self._process.wait()}. "
                f"Either {self._game} crashed it, or memory ran out."
            )
        result, error = _loads(answer, self._game)
        if error:
            raise error
        return result

    def dismiss(self) -> None:
        self.is_dismissed = True
        self._orders.put(b"")

    def end(self) -> None:
        """One that has worked gets time to close its engines."""
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2 * EXIT_SECONDS * self._has_worked)
        finally:
            kill_process_tree(self._process)


def serve() -> NoReturn:
    """A worker's whole life. What the game prints goes to standard error."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders, cancellation = SimpleQueue[bytes](), Cancellation()
    _in_thread(_listen, source, orders, cancellation)
    logging.disable(logging.WARNING)  # the parent has said all that there is to say of the game
    try:
        game, conditions = pickle.loads(orders.get())
        with closing(Worker(game, cancellation, conditions)) as worker:
            _write(sink, _dumps((_sample_of(game), None), game))
            logging.disable(logging.NOTSET)
            for order in iter(orders.get, b""):
                _write(sink, _answer(worker, order))
    except Exception as error:
        with suppress(OSError):
            _write(sink, pickle.dumps((None, InputError(describe_failure(error)))))
    finally:
        sys.stdout.flush()
        os._exit(0)


def _sample_of(game: Game) -> object:
    games = islice(play_at_random(game, PLIES_COMPARED), GAMES_COMPARED)
    return game.max_moves, [(it.states[-1].tolist(), it.moves.tolist()) for it in games]


def _answer(worker: Worker, order: bytes) -> bytes:
    try:
        task, job = _loads(order, worker.game)
        return _dumps((task(worker, job), None), worker.game)
    except Exception as error:
        if not isinstance(error, InputError):
            error.add_note("In a worker process:\n" + "".join(traceback.format_exception(error)))
        with suppress(Exception):
            pickle.loads(answer := pickle.dumps((None, error)))
            return answer
        return pickle.dumps((None, RuntimeError(describe_failure(error))))


def _listen(source: IO[bytes], orders: SimpleQueue[bytes], cancellation: Cancellation) -> None:
    _read_all(source, orders)
    cancellation.cancel()
    threading.Event().wait(EXIT_SECONDS)
    kill_all(descendants(os.getpid()))
    os._exit(0)


class _Sealed:
    def __init__(self, player: object, game: Game) -> None:
        self._data, self._game = _dumps(player, game), game

    def __reduce__(self) -> tuple[Any, ...]:
        return _unsealed, (self._data, self._game)


@lru_cache(maxsize=PLAYERS_KEPT)
def _unsealed(data: bytes, game: Game) -> Any:
    return _loads(data, game)


class _Batch(list[Matchup]):
    """It arrives as a plain list."""

    def __init__(self, matchups: list[Matchup], seal: Callable[[Any], Any]) -> None:
        super().__init__(matchups)
        self._seal = seal

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return list, ([it.with_players(self._seal) for it in self],)


def _dumps(value: object, game: Game) -> bytes:
    """Each process has the game already."""

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, part: object) -> Any:
            return (_the_game, ()) if part is game else super().reducer_override(part)

    Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def _loads(data: bytes, game: Game) -> Any:
    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return (lambda: game) if found is _the_game else found

    return Unpickler(io.BytesIO(data)).load()


def _the_game() -> None:
    """Stands for it in a pickle."""


def _next_of(queue: SimpleQueue[Result], cancellation: Cancellation) -> Result:
    while True:
        cancellation.check()
        with suppress(Empty):
            return queue.get(timeout=LONGEST_WAIT)


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(LENGTH_BYTES))
    pipe.write(message)
    pipe.flush()


def _write_all(pipe: IO[bytes], messages: SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:  # a worker that has gone is noticed by the reader
        for message in iter(messages.get, b""):
            _write(pipe, message)


def _read_all(pipe: IO[bytes], messages: SimpleQueue[bytes]) -> None:
    """An empty one marks the end."""
    with pipe:
        while length := int.from_bytes(pipe.read(LENGTH_BYTES)):
            if len(message := pipe.read(length)) == length:
                messages.put(message)
    messages.put(b"")


@cache
def _note_one_core(reason: str) -> None:
    log.warning("Note: the games are played on one core. %s", reason)


def _in_thread(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
