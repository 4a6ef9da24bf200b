"""What runs on a cluster's workers. All that crosses the network is pickled by us, as bytes."""

import hashlib
import pickle
import threading
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from plybreed.arena.play.batches import Worker
from plybreed.native import processor_kind
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import ClusterError
from plybreed.support.user_code import on_worker

PACKAGE = Path(__file__).parents[3]
LIBRARIES = ("plybreed", "numba", "numpy")
SETUP, ROUND = "setup", "round"  # the slots in which a client posts what its tasks share

_thread, _fetching = threading.local(), threading.Lock()
_fetched: dict[str, tuple[object, Any]] = {}  # by slot: the latest label and contents


class Parcel(NamedTuple):
    """Stands in a job for what a client has posted. A worker fetches that once."""

    client: str
    slot: str
    number: int

    def open(self) -> Any:
        with _fetching:
            if _fetched.get(self.slot, (None,))[0] != self:
                number, data = distributed.get_client().get_metadata([self.client, self.slot])
                if number != self.number:
                    raise ClusterError("This task's round is over.")
                _fetched[self.slot] = self, pickle.loads(data)
            return _fetched[self.slot][1]


class Receipt(NamedTuple):
    result: bytes
    seconds: float
    worker: str
    processor: str


@cache
def build() -> str:
    """All the code that decides a game. Line endings may differ between machines."""
    sources = "".join(path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"), key=_parts))
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"{versions} and the sources {hashlib.sha256(sources.encode()).hexdigest()[:8]}"


def run(clients_build: str, order: bytes) -> Receipt:
    """Its name and first argument must never change, so that any two versions can say so."""
    address = distributed.get_worker().address
    if clients_build != build():
        raise ClusterError(
            f"The worker at {address} is refused. It has {build()}, and this machine has "
            f"{clients_build}. Install the same on both, and start the worker again."
        )
    on_worker.set(True)
    task: Callable[[Worker, Any], Any]
    setup, task, job = pickle.loads(order)
    worker, started = _own_worker(setup), time.perf_counter()
    try:
        result = pickle.dumps(task(worker, job))
    finally:
        worker.dismiss_hosts()  # the client may be gone before the next task
    return Receipt(result, time.perf_counter() - started, address, processor_kind())


def _own_worker(setup: Parcel) -> Worker:
    if getattr(_thread, "setup", None) != setup:
        game, conditions = setup.open()
        _thread.worker, _thread.setup = Worker(game, Cancellation(), conditions), setup
    return _thread.worker


def _parts(path: Path) -> tuple[str, ...]:
    return path.parts
