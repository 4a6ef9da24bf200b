"""A Dask client that never waits for ever, and says what went wrong."""

import asyncio
import logging
import re
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import distributed

from plybreed.arena.play.cluster import versions
from plybreed.support.errors import ClusterError, quote

ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-f:]+\]):(?P<port>[0-9]{1,5})/?", re.ASCII)
ANSWER_SECONDS = 10  # after which the scheduler counts as lost
FETCH_SECONDS = 15  # for the result of a finished task
EMPTY_SECONDS = 20  # for which it may have no workers
LOOK_SECONDS = 1.0  # between counts of the workers


class SchedulerLink:
    def __init__(self, address: str) -> None:
        self.address = _read_address(address)
        self.threads: dict[str, int] = {}  # by worker
        self._numbers, self._looked = count(), -LOOK_SECONDS
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we report its faults
        warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)  # likewise
        try:
            answer = versions.ask_scheduler(self.address, ANSWER_SECONDS)
            versions.check_versions("scheduler", self.address, answer)
            self._client = distributed.Client(
                self.address, timeout=ANSWER_SECONDS, set_as_default=False
            )
        except (OSError, RuntimeError) as error:
            cause = f" ({error})" if isinstance(error, RuntimeError) else ""
            raise ClusterError(f"No Dask scheduler answers at {self.address}{cause}.") from None
        self.name = self._client.id

    def count_workers(self) -> int:
        """The cluster's threads. If it has none, this waits a while for one."""
        deadline = time.monotonic() + EMPTY_SECONDS
        while not self.threads or time.monotonic() > self._looked + LOOK_SECONDS:
            threads = self._ask("ncores")
            if newcomers := sorted(threads.keys() - self.threads.keys()):
                self._check_workers(newcomers)
            self.threads, self._looked = threads, time.monotonic()
            if not self.threads:
                if self._looked > deadline:
                    raise ClusterError(f"The scheduler at {self.address} has no workers.")
                time.sleep(LOOK_SECONDS / 4)
        return sum(self.threads.values())

    def post(self, slot: str, contents: object) -> None:
        """Keep something on the scheduler, which outlives any worker, for tasks to fetch."""
        self._ask("set_metadata", keys=[self.name, slot], value=contents)

    def submit(
        self, function: Callable[..., Any], *arguments: object, on: str | None = None
    ) -> Any:
        """Keys with one name make a group, which Dask deals out as workers fall free."""
        place = {"workers": [on], "allow_other_workers": True} if on else {}
        with self._faults_reported():
            key = self.name, next(self._numbers)
            return self._client.submit(function, *arguments, key=key, **place)

    def wait_for(self, future: Any) -> Any:
        while True:
            with self._faults_reported(), suppress(TimeoutError):
                return future.result(timeout=FETCH_SECONDS if future.done() else LOOK_SECONDS)
            self.count_workers()

    def close(self) -> None:
        with suppress(ClusterError):  # a lost scheduler needs no farewell
            self._ask("set_metadata", LOOK_SECONDS, keys=[self.name], value={})
        with suppress(OSError):
            self._client.close(timeout=LOOK_SECONDS)

    def _check_workers(self, workers: list[str]) -> None:
        answers = {}
        with suppress(ClusterError):  # one that has just died holds up the answer
            answers = self._ask(
                "broadcast", msg=versions.QUESTION, workers=workers, on_error="ignore"
            )
        for address, answer in answers.items():
            versions.check_versions("worker", address, answer)

    def _ask(self, question: str, patience: float = ANSWER_SECONDS, **arguments: object) -> Any:
        """The client's own methods for these take no timeout."""
        with self._faults_reported():
            handler = getattr(self._client.scheduler, question)
            return self._client.sync(handler, callback_timeout=patience, **arguments)

    @contextmanager
    def _faults_reported(self) -> Iterator[None]:
        lost = ClusterError(f"The scheduler at {self.address} was lost.")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except distributed.KilledWorker:
            raise ClusterError(
                f"Workers at {self.address} keep dying. Their logs may say why."
            ) from None
        except (OSError, CancelledError, asyncio.CancelledError):
            raise lost from None


def _read_address(text: str) -> str:
    """Given anything less than a host and a port, Dask may start a cluster of its own."""
    found = ADDRESS.fullmatch(address := text.strip().lower())
    if not found or not 0 < int(found["port"]) < 1 << 16:
        raise ClusterError(f"A scheduler's address is like tcp://host:8786, not {quote(text)}.")
    return address.removesuffix("/")
