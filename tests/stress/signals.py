"""Signals at random moments: is finished work kept, and is no process left?

Run as `python -m tests.stress.signals [TRIES]`. Each command plays a Python file, an outside engine
or both, where it can. A moment is drawn from the time that the command has been at work.
"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil

from plybreed.records.game_files import GameFile
from plybreed.training.folder import RunFolder

SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
MOCK = Path(__file__).with_name("first_move_engine.py")
CHOOSER = "import random\ndef choose(position): return random.choice(position.legal_moves())\n"
ENGINE = f"gomocup:{shlex.join([sys.executable, '-S', str(MOCK)])}"
GAME, MANY = "gomoku,size=9", "--games=100000"
COMMANDS = {
    "train": ["tictactoe-weights", "--generations=100000", "--out=run"],
    "tournament": [GAME, "random", "any.py", ENGINE, MANY, "--out=event", "--save=a.pgn"],
    "match": [GAME, "any.py", ENGINE, MANY, "--save=a.pgn"],
    "play": [GAME, ENGINE, "--save=a.pgn"],
}
AT_WORK = {"train": "run/recipe.toml", "tournament": "a.pgn", "match": "a.pgn", "play": "said"}


def try_signal(command: str, number: int, random: Random, early: bool) -> None:
    """Raises AssertionError at a fault. An early signal comes while the command is starting."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "any.py").write_text(CHOOSER)
        with (folder / "said").open("w") as said:
            process = subprocess.Popen(
                [sys.executable, "-u", "-m", "plybreed", command, *COMMANDS[command]],
                stdin=subprocess.PIPE,
                stdout=said,
                stderr=said,
                cwd=folder,
                env=os.environ | {"SIGNAL_TRIAL": name},
            )
        try:
            process.stdin.write(b"i9\ni7\ni5\nh9\n")
            process.stdin.flush()
            _wait_for_moment(process, None if early else folder / AT_WORK[command], random)
            finished = _work_done(command, folder)
            process.send_signal(number)
            code = process.wait(60)
        finally:
            process.kill()
        text = (folder / "said").read_text()
        assert code == 128 + number and "Stopping" in text and "Traceback" not in text, (code, text)
        _check_kept(command, folder, finished, text)
        assert not _survivors(name), text


def _wait_for_moment(process: subprocess.Popen, sign: Path | None, random: Random) -> None:
    def heeds_signals() -> bool:  # before that, Python itself is starting
        return psutil.Process(process.pid).num_threads() > 1

    while not (sign.exists() and sign.stat().st_size if sign else heeds_signals()):
        assert process.poll() is None
        time.sleep(0.01)
    time.sleep(0.05 + random.random() * (0.5 if sign else 1.5))


def _work_done(command: str, folder: Path) -> int:
    """What can be seen from outside: moves answered, or games written."""
    if command == "play":
        return 2 * (folder / "said").read_text().count(" plays ")
    games = folder / "a.pgn"
    return games.read_text().count("[Event ") if games.exists() else 0


def _check_kept(command: str, folder: Path, finished: int, text: str) -> None:
    records = list(GameFile(folder / "a.pgn")) if finished else []
    assert not any(record.error for record in records)
    if command == "play" and finished:
        assert len(records[0].position.past()) > finished
    elif command == "match" and finished:
        assert finished <= len(records) == _figure(r"After ([\d,]+) games", text)
    elif command == "tournament" and finished:
        logged = list(map(json.loads, (folder / "event/games.jsonl").read_text().splitlines()))
        assert finished <= len(records) == len(logged)
    elif command == "train" and "Saved at" in text:
        generation, run = _figure(r"Saved at generation ([\d,]+)", text), RunFolder(folder / "run")
        assert not generation or (
            run.load_checkpoint() and len(list(run.stream_metrics())) == generation
        )
    elif command == "train":
        assert not (folder / "run/metrics.jsonl").exists(), text


def _figure(pattern: str, text: str) -> int:
    return int(re.search(pattern, text)[1].replace(",", ""))


def _survivors(trial: str) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("SIGNAL_TRIAL") == trial:
                found.append(process)
    return psutil.wait_procs(found, timeout=1)[1]


def main() -> None:
    tries = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    commands = list(COMMANDS)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the commands would inherit nohup's deafness
    with ThreadPoolExecutor(2) as pool:
        for number in SIGNALS:
            trials = [
                pool.submit(
                    try_signal, commands[n % 4], number, Random(f"{number} {n}"), n % 5 == 0
                )
                for n in range(tries)
            ]
            faults = [fault for trial in trials if (fault := trial.exception())]
            print(
                f"{number.name}: {tries - len(faults)} of {tries} lost no work, left no process",
                *map(repr, faults),
                sep="\n  ",
            )


if __name__ == "__main__":
    main()
