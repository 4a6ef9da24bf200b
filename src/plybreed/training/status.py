"""A small file in which a training process says how it is going, for the page to show."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple, Self

from plybreed.native import working_time
from plybreed.support.errors import describe_failure
from plybreed.support.writing import write_safely
from plybreed.training.run_loop import Resumption

FORMAT = 1
SECONDS = 0.5  # between looks at the work
CHOOSING = "choosing its champion"


class Status(NamedTuple):
    activity: str | None = None
    """`compiling` or `choosing its champion`. Otherwise it is training."""
    progress: str | None = None
    """How far a slow phase has come."""
    error: str | None = None
    """Why it stopped, if it failed."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """A file that is not there yet has nothing to say."""
        with suppress(OSError, ValueError):
            return cls._make(map(json.loads(path.read_bytes()).get, cls._fields))
        return cls()

    def write(self, path: Path) -> None:
        """The run goes on even if this fails."""
        with suppress(OSError):
            write_safely(path, json.dumps({"format": FORMAT, **self._asdict()}) + "\n")


class Watch:
    """It is looked at from another thread, since compiling holds up the one that trains."""

    resumption: Resumption | None = None

    def status(self, is_compiling: bool) -> Status:
        if is_compiling or not self.resumption:
            return Status("compiling" if is_compiling else None)
        activity = CHOOSING if self.resumption.share_done >= 1 else None
        progress = self.resumption.arena.progress
        return Status(activity, str(progress) if progress.phase and progress.is_slow else None)


@contextmanager
def watched(path: Path | None) -> Iterator[Watch]:
    """Keep the status in `path` up to date, if there is one."""
    watch, over, last = Watch(), Event(), Status()
    if path is None:
        yield watch
        return
    (thread := Thread(target=_follow, args=(watch, path, over), daemon=True)).start()
    try:
        yield watch
    except Exception as error:
        last = Status(error=describe_failure(error))
        raise
    finally:
        over.set()
        thread.join()
        last.write(path)


def _follow(watch: Watch, path: Path, over: Event) -> None:
    written, paused = None, _seconds_compiling()
    while not over.wait(SECONDS):
        before, paused = paused, _seconds_compiling()
        if (status := watch.status(paused - before > SECONDS / 2)) != written:
            (written := status).write(path)


def _seconds_compiling() -> float:
    return time.perf_counter() - working_time()
