"""How fast exported bots search, under Node and from a library, beside the player itself.

python -m benchmarks.exports.speed [--seconds S] [GAME:PLAYER...]

All three search the same positions to the same count of nodes, and the quickest of a few rounds
counts, in processor time. It also times a second export. For the first case it then checks how the
library keeps a limit of time, and whether it grows in 10,000 moves.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

import plybreed
from benchmarks.exports.agreement import cases, player_text, random_lines
from benchmarks.exports.library import Library
from plybreed.games.game import Game
from plybreed.native.shipping import library_target

CASES = (
    *("chess:champion", "draughts:champion", "gomoku:champion", "othello:classic"),
    *("connect-four:mcts", "hearts:mcts", "backgammon:td", "hex:resnet"),
)
ROUNDS, POSITIONS, TRIAL_NODES = 3, 4, 500
TIME_LIMIT, MOVES = 0.2, 10_000


def quickest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def compare(game: Game, text: str, seconds: float, folder: Path) -> Path:
    """Prints a row, and returns the library."""
    line = random_lines(game, 1, [])[0]
    moves, positions = line.as_data()["moves"], line.positions
    turns = [at for at, it in enumerate(positions) if it.mover >= 0 and len(it.legal_moves()) > 1]
    plies = turns[: len(turns) // 3 + 1][:40]
    plies = plies[:: len(plies) // POSITIONS + 1]

    def natively(nodes: int) -> float:
        player = plybreed.load_player(f"{text},nodes={nodes}", game)
        return quickest(lambda: [player.analyse(positions[it]) for it in plies])

    def from_library() -> None:
        bot.start(line.seed)
        for ply in range(plies[-1] + 1):
            if ply in plies:
                bot.choose(nodes=nodes, seed=1)
            bot.play(moves[ply])

    nodes = TRIAL_NODES
    while (native := natively(nodes)) < seconds / 2 and nodes < 10**7:
        nodes *= min(round(seconds / max(native, 0.001)), 20)
    module = plybreed.export(text, folder / "bot.mjs", game=game)
    library = plybreed.export(text, folder / f"bot{library_target().suffix}", game=game)
    asked = json.dumps({"moves": moves, "plies": plies, "nodes": nodes, "rounds": ROUNDS})
    command = ["node", Path(__file__).with_name("speed.mjs"), module]
    in_node = float(subprocess.check_output(command, input=asked, text=True))
    bot = Library(library)
    in_library = quickest(from_library)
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
        started = time.perf_counter()
        bot.choose(seconds=TIME_LIMIT) if bot.status().mover >= 0 else None
        times.append(time.perf_counter() - started)
        bot.play(random.choice(bot.legal_moves()))
    print(f"  It grew by {(sizes[1] - sizes[0]) >> 10} KB in {MOVES:,} moves.", end=" ")
    print(f"Given {TIME_LIMIT} s, it took at most {max(times):.3f}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--seconds", type=float, default=0.8, help="for a round, natively")
    arguments = parser.parse_args()
    for number, (game, name) in enumerate(cases(arguments.cases)):
        with TemporaryDirectory() as scratch:
            text = player_text(name, game, Path(scratch))
            library = compare(game, text, arguments.seconds, Path(scratch))
            if number == 0:
                endure(Library(library))


if __name__ == "__main__":
    main()
