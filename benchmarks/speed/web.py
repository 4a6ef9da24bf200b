"""How soon the page's server answers, while a run trains and 20 boards are in play.

On each board a person moves once a second or so, and `champion` replies at its top level.
"""

import json
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import httpx
import numpy as np

from tests.commands import PLYBREED, run_json

GAMES = ("chess", "draughts", "checkers", "gomoku")
BOARDS, SECONDS, GENERATIONS = 20, 30, 100_000


class Page:
    def __init__(self, address: str) -> None:
        self.client = httpx.Client(base_url=f"{address}api/", timeout=300, trust_env=False)

    def ask(self, route: str, **body: object) -> tuple[dict, float]:
        """The answer, and the milliseconds that it took."""
        started = time.perf_counter()
        answer = self.client.post(route, json=body).raise_for_status().json()
        return answer, 1000 * (time.perf_counter() - started)

    def play(self, number: int, seconds: float) -> list[float]:
        game, random, end = GAMES[number % len(GAMES)], Random(number), time.monotonic() + seconds
        waits, moves, legal = [], [], []
        while not waits or time.monotonic() < end:
            if not legal:
                moves, legal = [], self.ask("position", game=game)[0]["position"]["moves"]
            time.sleep(random.uniform(0.5, 1.5))
            moves.append(random.choice(legal)["name"])
            view, wait = self.ask("position", game=game, moves=moves)
            waits.append(wait)
            if legal := view["position"]["moves"]:
                moves.append(
                    self.ask("move", game=game, moves=moves, player={"source": "champion"})[0][
                        "move"
                    ]
                )
                legal = self.ask("position", game=game, moves=moves)[0]["position"]["moves"]
        return waits

    def watch(self, run: str, seconds: float) -> None:
        for _ in range(round(seconds / 1.5)):
            self.client.get("runs")
            self.ask("charts", runs=[run])
            time.sleep(1.5)


def time_moves(address: str) -> None:
    page = Page(address)
    for number in range(len(GAMES)):
        page.play(number, 0)  # which compiles
    run = page.ask("runs", recipe="draughts")[0]["run"]
    while not page.ask("charts", runs=[run])[0]["charts"]:
        time.sleep(0.5)
    pages = [Page(address) for _ in range(BOARDS)]
    with ThreadPoolExecutor(BOARDS + 1) as pool:
        pool.submit(page.watch, run, SECONDS)
        waits = np.concatenate(list(pool.map(Page.play, pages, range(BOARDS), [SECONDS] * BOARDS)))
    page.ask("stop", run=run)
    median, high = np.percentile(waits, [50, 95])
    print(f"{len(waits)} moves acknowledged: median {median:.0f} ms, 95th percentile {high:.0f} ms")


def time_charts(address: str, run: Path) -> None:
    """A short run's metrics are repeated to make the long one."""
    run_json("train", "gomoku-scripts", "--generations=50", "--out", run)
    records = list(map(json.loads, (run / "metrics.jsonl").read_text().splitlines()))
    with (run / "metrics.jsonl").open("w") as file:
        for number in range(1, GENERATIONS + 1):
            print(
                json.dumps(records[number % 50] | {"generation": number, "seconds": number / 20}),
                file=file,
            )
    first, again = (
        Page(address).ask("charts", runs=[run.name], everything=True)[1] for _ in range(2)
    )
    print(
        f"Every chart of {GENERATIONS:,} generations: {first:.0f} ms at first, then {again:.0f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [*PLYBREED, "serve", folder, "--port=0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                time_moves(address)
                time_charts(address, Path(folder, "long"))
            finally:
                server.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
