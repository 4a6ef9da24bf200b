"""The time from a command's start to its first answer, over that of another checkout.

    python -m benchmarks.speed.start_up OTHER_CHECKOUT [--warm] [NAME...]

The checkouts take turns: from an empty cache, and then from the one that this left. `--warm` times
only the latter. A first compile uses spare cores, so the machine must be otherwise idle. The table
gives the median seconds on the clock, their ratio, and the ratio of processor time.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
COLD_ROUNDS, WARM_ROUNDS = 1, 9
LIBRARIES = "import filelock, numba, pydantic.main, rich.console, typer; numba.njit(lambda: 0)()"
OWN_GAME = "examples/connect_four.py"  # each checkout's own


class Command(NamedTuple):
    words: list[str]
    answer: str
    """Part of the line that is its first answer."""
    given: str = ""


COMMANDS = {
    "analyse": Command(["analyse", "tictactoe", "classic"], "classic plays"),
    "analyse chess": Command(["analyse", "chess", "classic"], "classic plays"),
    "match": Command(["match", "gomoku", "classic,depth=2", "random", "--games=2"], "Score"),
    "engine": Command(["engine", "chess", "classic"], "bestmove", "uci\nisready\ngo depth 1\n"),
    "analyse a user's game": Command(["analyse", OWN_GAME, "classic"], "classic plays"),
    "match a user's game": Command(["match", OWN_GAME, "classic", "random", "--games=2"], "Score"),
    "engine a user's game": Command(
        ["engine", OWN_GAME, "classic"], '"event": "move"', '{"command": "go", "depth": 1}\n'
    ),
}


def environment_for(checkout: Path, cache: Path, bytecode: Path) -> dict[str, str]:
    return os.environ | {
        "PYTHONPATH": str(checkout.absolute() / "src"),
        "PLYBREED_CACHE": str(cache),
        "PYTHONPYCACHEPREFIX": str(bytecode),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONUNBUFFERED": "1",
    }


def run(checkout: Path, command: Command, cache: Path, bytecode: Path) -> tuple[float, float]:
    """Seconds until the answer, and processor seconds until the end."""
    environment = environment_for(checkout, cache, bytecode)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    words = [sys.executable, "-m", "plybreed", *command.words]
    started, used = time.perf_counter(), sum(os.times()[2:4])
    with subprocess.Popen(words, cwd=checkout, env=environment, text=True, **pipes) as process:
        print(command.given, end="", file=process.stdin, flush=True)
        assert any(command.answer in line for line in process.stdout), f"{words} failed"
        seconds = time.perf_counter() - started
        process.communicate()
    return seconds, sum(os.times()[2:4]) - used


def compare(other: Path, name: str, scratch: Path, warm_only: bool) -> None:
    def take_turns(start: str, caches: list[Path]) -> None:
        rounds = [
            [
                run(it, COMMANDS[name], cache / str(at), scratch)
                for at, it in enumerate((ROOT, other))
            ]
            for cache in caches
        ]
        (ours, our_work), (theirs, their_work) = (
            map(median, zip(*runs, strict=True)) for runs in zip(*rounds, strict=True)
        )
        if start:
            ratios = f"{ours / theirs:7.2f}{our_work / their_work:11.2f}"
            print(f"{name:24}{start:6}{ours:6.2f}{theirs:7.2f}{ratios}", flush=True)

    caches = [scratch / ("shared" if warm_only else f"{name} {n}") for n in range(COLD_ROUNDS)]
    take_turns("" if warm_only else "cold", caches)
    take_turns("warm", caches[:1] * WARM_ROUNDS)


def main() -> None:
    other, *names = (it for it in sys.argv[1:] if it != "--warm")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for checkout in (ROOT, Path(other)):  # an installed package has its bytecode
            environment = environment_for(checkout, scratch, scratch)
            compiling = ["-m", "compileall", "-q", environment["PYTHONPATH"]]
            for words in (compiling, ["-c", LIBRARIES]):
                subprocess.run([sys.executable, *words], env=environment, check=True)
        print(f"{'':30}{'This':>6}{'Other':>7}{'Ratio':>7}{'Processor':>11}")
        for name in names or COMMANDS:
            compare(Path(other), name, scratch, "--warm" in sys.argv)


if __name__ == "__main__":
    main()
