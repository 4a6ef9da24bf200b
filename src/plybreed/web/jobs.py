"""Work that outlasts a request. Training has a process of its own, and an event a thread."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Lock, Thread
from typing import Any, NamedTuple

from plybreed.games.game import Game
from plybreed.support.cancellation import Cancellation, CancelledError
from plybreed.support.errors import InputError
from plybreed.training.status import Status

MAX_TRAINING, MAX_PLAYING, EVENTS_KEPT = 4, 2, 20
NICENESS = 10  # so that a person's opponent comes first
SECONDS_TO_SAVE = 20


class BusyError(InputError):
    """The same request may succeed later."""


class _Child(NamedTuple):
    process: subprocess.Popen[bytes]
    status: Path


class Trainers:
    """Each is `plybreed train`, so a run is the same whoever starts it."""

    def __init__(self) -> None:
        self._children: dict[Path, _Child] = {}
        self._lock = Lock()
        self._statuses, self._numbers = tempfile.TemporaryDirectory(), count(1)

    def known(self) -> list[Path]:
        """Those that it is training, or that failed, which may have no folder yet."""
        return [
            run
            for run in reversed(list(self._children))
            if run in self.running() or self.status(run).error
        ]

    def running(self) -> list[Path]:
        return [run for run, it in list(self._children.items()) if it.process.poll() is None]

    def start(self, run: Path, arguments: Sequence[str]) -> None:
        with self._lock:
            if run in self.running():
                raise InputError(f"{run.name} is training already.")
            if len(self.running()) >= MAX_TRAINING:
                raise BusyError(f"{MAX_TRAINING} runs are training already. Stop one first.")
            status = Path(self._statuses.name, f"{next(self._numbers)}.json")
            options = [*arguments, f"--out={run}", f"--status={status}"]
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "plybreed", "train", *options],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # a second Ctrl-C would not let it save
            )
            self._children[run] = _Child(process, status)
        if hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)

    def stop(self, run: Path) -> None:
        """It saves first. Windows has no such signal, so there it keeps its last checkpoint."""
        if run not in self.running():
            raise InputError(f"{run.name} was not started here. Stop it where it was, with Ctrl-C.")
        process = self._children[run].process
        process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        try:
            process.wait(SECONDS_TO_SAVE)
        except subprocess.TimeoutExpired:
            process.kill()

    def status(self, run: Path) -> Status:
        """What its process is doing, or why it failed."""
        if (child := self._children.get(run)) is None:
            return Status()
        code, status = child.process.poll(), Status.read(child.status)
        if code is None:
            return status._replace(error=None)
        return Status(error=(status.error or "It could not start.") if code in (1, 2) else None)

    def forget(self, run: Path) -> None:
        self._children.pop(run, None)

    def close(self) -> None:
        for run in self.running():
            with suppress(InputError):
                self.stop(run)
        self._statuses.cleanup()


class KeptGame(NamedTuple):
    names: tuple[str, ...]
    result: str
    returns: tuple[float, ...] | None
    """Unless the result tells them, as in a plain duel."""
    reason: str
    start: str
    moves: list[str]


@dataclass
class EventJob:
    """A match, a tournament or a study of a game's balance, with its games so far."""

    number: int
    title: str
    game: Game
    planned: int
    games: list[KeptGame] = field(default_factory=list)
    status: str = "playing"
    result: dict[str, Any] | None = None
    error: str | None = None
    stage: str = ""
    """How far a study has come, since it plans no number of games."""
    cancellation: Cancellation = field(default_factory=Cancellation)


class Events:
    def __init__(self) -> None:
        self.contests: dict[int, EventJob] = {}
        self._numbers, self._lock = count(1), Lock()

    def start(
        self, title: str, game: Game, planned: int, play: Callable[[EventJob], dict[str, Any]]
    ) -> EventJob:
        with self._lock:
            over = [number for number, it in self.contests.items() if it.status != "playing"]
            if len(self.contests) - len(over) >= MAX_PLAYING:
                raise BusyError(f"{MAX_PLAYING} events are being played already. Stop one first.")
            for number in over[:-EVENTS_KEPT]:
                del self.contests[number]
            contest = EventJob(next(self._numbers), title, game, planned)
            self.contests[contest.number] = contest
        Thread(target=_see_through, args=(contest, play)).start()
        return contest

    def find(self, number: int) -> EventJob:
        if number not in self.contests:
            raise InputError(f"Event {number} is no longer kept.")
        return self.contests[number]

    def close(self) -> None:
        for contest in list(self.contests.values()):
            contest.cancellation.cancel()


def _see_through(contest: EventJob, play: Callable[[EventJob], dict[str, Any]]) -> None:
    status = "stopped"
    try:
        contest.result, status = play(contest), "finished"
    except InputError as error:
        contest.error = str(error)
    except CancelledError:
        pass
    finally:
        contest.status = status
