"""A Dask cluster of processes on this machine, which listens on loopback alone."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

import psutil

# Without the second, the dashboard's server listens on every interface, even when it is off.
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
START_SECONDS = 120


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self.folder, self.workers = folder, list[subprocess.Popen]()
        self.folder.mkdir(parents=True, exist_ok=True)
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", ["--port=0", f"--scheduler-file={card}"], {})
        self._wait_for(card, "}")
        self.address = json.loads(card.read_text())["address"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def add_worker(self, **environment: str) -> subprocess.Popen:
        options = [self.address, "--no-nanny", "--nthreads=1", f"--local-directory={self.folder}"]
        self.workers.append(worker := self._start("worker", options, environment))
        self._wait_for(self.log(len(self.workers) - 1), "Registered to")
        return worker

    def log(self, worker: int) -> Path:
        return self.folder / f"worker-{worker}.log"

    def bound_hosts(self) -> set[str]:
        living = (it for it in (self.scheduler, *self.workers) if it.poll() is None)
        sockets = (each for it in living for each in psutil.Process(it.pid).net_connections())
        return {each.laddr.ip for each in sockets}

    def _start(
        self, role: str, options: list[str], environment: dict[str, str]
    ) -> subprocess.Popen:
        command = [sys.executable, "-m", "dask", role, *LOOPBACK, *options]
        path = self.log(len(self.workers)) if role == "worker" else self.folder / "scheduler.log"
        with path.open("w") as log:
            return subprocess.Popen(
                command, stdout=log, stderr=log, cwd=self.folder, env=os.environ | environment
            )

    def _wait_for(self, path: Path, text: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not (path.exists() and text in path.read_text()):
            if time.monotonic() > deadline:
                self.__exit__()
                raise TimeoutError(f"Dask did not start. Its logs are in {self.folder}.")
            time.sleep(0.05)
