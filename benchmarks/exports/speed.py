"""How fast exported bots search, under Node and from a library, beside the same kernels here.

python -m benchmarks.exports.speed [--seconds S] [GAME:PLAYER...]

All three search the same positions to the same count of nodes, in processor time. Each position is
searched once, since a network remembers, and the first few only warm Node's compiler up. It also
times a second export. For the first case it then checks how the library keeps a limit of time, and
whether it grows in 10,000 moves.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

import plybreed
from benchmarks.exports.agreement import cases, player_text
from benchmarks.exports.library import Library
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.interop.export.bots import build_bot
from plybreed.native.shipping import library_target

CASES = (
    *("chess:champion", "draughts:champion", "gomoku:champion", "othello:classic"),
    *("connect-four:mcts", "hearts:mcts", "backgammon:td", "connect-four:resnet"),
)
POSITIONS, WARM_UPS, TRIAL_NODES = 12, 4, 500
TIME_LIMIT, MOVES = 0.2, 10_000


def openings(game: Game, count: int) -> list[list[Position]]:
    """Random lines, each of which ends in another position with a choice."""
    lines, random = {}, Random(1)
    while len(lines) < count:
        line = [game.position(seed=0)]
        while moves := line[-1].legal_moves():
            if len(line) > 8 and line[-1].mover >= 0 and len(moves) > 1:
                lines[str(line[-1])] = line
                break
            line.append(line[-1].play(random.choice(moves)))
    return list(lines.values())


def timed(work: Callable[..., object], *arguments: int, **options: int) -> float:
    started = time.process_time()
    work(*arguments, **options)
    return time.process_time() - started


def compare(game: Game, text: str, seconds: float, folder: Path) -> Path:
    """Prints a row, and returns the library."""
    trial, *lines = openings(game, 1 + POSITIONS)
    names = [[it.last_move_name for it in line[1:]] for line in lines]
    entries = build_bot(plybreed.load_player(text, game)).program.entries

    def natively(line: list[Position], nodes: int) -> float:
        entries["start"](0)
        for before, after in pairwise(line):
            entries["play"](before.legal_moves().index(after.last_move_name))
        return timed(entries["choose"], 0, nodes, 0, 0, 1)

    def from_library(moves: list[str]) -> float:
        bot.start(0)
        for move in moves:
            bot.play(move)
        return timed(bot.choose, nodes=nodes, seed=1)

    nodes = TRIAL_NODES
    while natively(trial, nodes) < seconds / 2 and nodes < 10**7:
        nodes *= 2
    module = plybreed.export(text, folder / "bot.mjs", game=game)
    library = plybreed.export(text, folder / f"bot{library_target().suffix}", game=game)
    command = ["node", Path(__file__).with_name("speed.mjs"), module]
    asked, bot = json.dumps({"lines": names, "nodes": nodes}), Library(library)
    native = sum([natively(it, nodes) for it in lines][WARM_UPS:])
    in_node = sum(json.loads(subprocess.check_output(command, input=asked, text=True))[WARM_UPS:])
    in_library = sum([from_library(it) for it in names][WARM_UPS:])
    bot.close()
    print(
        f"{game!s:13} {nodes:9,} nodes {native:5.2f} s  Node {native / in_node:.2f}  "
        f"library {native / in_library:.2f}  second exports "
        f"{second_export(game, text, module):.1f} s and {second_export(game, text, library):.1f} s"
        f"  {module.stat().st_size >> 10:,} and {library.stat().st_size >> 10:,} KB",
        flush=True,
    )
    return library


def second_export(game: Game, text: str, path: Path) -> float:
    """The processor seconds of the whole command, with its compilers."""
    before = sum(psutil.Process().cpu_times()[2:4])
    command = ["plybreed", "export", text, path, "--game", str(game), "--force"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sum(psutil.Process().cpu_times()[2:4]) - before


def endure(bot: Library) -> None:
    random, sizes, times = Random(1), [], []
    for count in range(MOVES + 1000):
        if bot.status().over:
            bot.start(count)
        if bot.status().mover >= 0:
            bot.choose(nodes=100, seed=count)
        bot.play(random.choice(bot.legal_moves()))
        if count % MOVES == 999:
            sizes.append(psutil.Process().memory_info().rss)
    bot.start(0)
    while len(times) < 10 and not bot.status().over:
        if bot.status().mover >= 0:
            started = time.perf_counter()
            bot.choose(seconds=TIME_LIMIT)
            times.append(time.perf_counter() - started)
        bot.play(random.choice(bot.legal_moves()))
    print(f"  It grew by {(sizes[1] - sizes[0]) >> 10} KB in {MOVES:,} moves.", end=" ")
    print(f"Given {TIME_LIMIT} s, it took at most {max(times):.3f}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--seconds", type=float, default=0.3, help="for a position, natively")
    arguments = parser.parse_args()
    for number, (game, name) in enumerate(cases(arguments.cases)):
        with TemporaryDirectory() as scratch:
            text = player_text(name, game, Path(scratch))
            library = compare(game, text, arguments.seconds, Path(scratch))
            if number == 0:
                endure(Library(library))


if __name__ == "__main__":
    main()
