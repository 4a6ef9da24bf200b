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
from threading import Lock, RLock, Thread
from typing import Any, NamedTuple

from plybreed.games.game import Game
from plybreed.support.cancellation import Cancellation, CancelledError
from plybreed.support.errors import InputError
from plybreed.training.status import Status
from plybreed.web.refusals import describe_refusal

MAX_TRAINING, MAX_PLAYING, EVENTS_KEPT = 4, 2, 20
NICENESS = 10  # so that a person's opponent comes first
SECONDS_TO_SAVE = 20
STOPPING, FINISHING = "stopping", "finishing"


class BusyError(InputError):
    """The same request may succeed later."""


@dataclass
class _Child:
    process: subprocess.Popen[bytes]
    status: Path
    errand: str | None = None
    """STOPPING or FINISHING, once it has been asked to."""
    has_successor: bool = False
    """Whether another process is to finish the run, once this one has saved it."""
    is_signalled: bool = False


class Trainers:
    """Each is `plybreed train`, so a run is the same whoever starts it."""

    def __init__(self) -> None:
        self._children: dict[Path, _Child] = {}
        self._lock = RLock()
        self._statuses, self._numbers = tempfile.TemporaryDirectory(), count(1)

    def known(self) -> list[Path]:
        """Those that it is training, or that failed, which may have no folder yet."""
        return [
            run
            for run in reversed(list(self._children))
            if run in self.running() or self.status(run).error
        ]

    def running(self) -> list[Path]:
        children = list(self._children.items())
        return [run for run, it in children if it.has_successor or it.process.poll() is None]

    def start(self, run: Path, arguments: Sequence[str], errand: str | None = None) -> None:
        with self._lock:
            if run in self.running():
                raise InputError(f"{run.name} is training already.")
            if len(self.running()) >= MAX_TRAINING:
                raise BusyError(f"{MAX_TRAINING} runs are training already. Stop one first.")
            self._spawn(run, arguments, errand)

    def _spawn(self, run: Path, arguments: Sequence[str], errand: str | None) -> None:
        status = Path(self._statuses.name, f"{next(self._numbers)}.json")
        options = [*arguments, f"--out={run}", f"--status={status}"]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "plybreed", "train", *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # a second Ctrl-C would not let it save
        )
        self._children[run] = _Child(process, status, errand)
        if hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)

    def stop(self, run: Path) -> None:
        """Returns once it has saved and ended. One that is not running stays as it is."""
        with self._lock:
            if run not in self.running():
                return
            child = self._children[run]
            child.errand, child.has_successor = STOPPING, False
        self._end(child)

    def finish(self, run: Path, arguments: Callable[[], Sequence[str]]) -> None:
        """Returns at once. Any process that trains it saves, and gives way to one with these."""
        with self._lock:
            if run not in self.running():
                self.start(run, arguments(), FINISHING)
            elif (child := self._children[run]).errand != FINISHING:
                child.errand, child.has_successor = FINISHING, True
                Thread(target=self._hand_over, args=(run, child, arguments)).start()

    def _hand_over(self, run: Path, child: _Child, arguments: Callable[[], Sequence[str]]) -> None:
        self._end(child)
        with self._lock, suppress(InputError):  # the list shows such a run as damaged
            try:
                if child.has_successor:
                    self._spawn(run, arguments(), FINISHING)
            finally:
                child.has_successor = False

    def _end(self, child: _Child) -> None:
        """It is signalled only once, since a second signal would not let it save. Windows has no
        such signal, so there it keeps its last checkpoint."""
        with self._lock:
            if not child.is_signalled:
                child.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
            child.is_signalled = True
        try:
            child.process.wait(SECONDS_TO_SAVE)
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()

    def status(self, run: Path) -> Status:
        """What its process is doing, or why it failed."""
        if (child := self._children.get(run)) is None:
            return Status()
        code, status = child.process.poll(), Status.read(child.status)
        if code is None or child.has_successor:
            activity = STOPPING if child.errand == STOPPING else status.activity or child.errand
            return status._replace(activity=activity, error=None)
        return Status(error=(status.error or "It could not start.") if code in (1, 2) else None)

    def forget(self, run: Path) -> None:
        self._children.pop(run, None)

    def close(self) -> None:
        for run in self.running():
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
    except CancelledError:
        pass
    except Exception as error:
        contest.error = describe_refusal(error)
        if not isinstance(error, InputError):
            raise
    finally:
        contest.status = status
