"""Our CFR and OpenSpiel's C++ `CFRPlusSolver`, each until OpenSpiel finds its strategy safe enough.

    python -m benchmarks.speed.cfr [leduc-poker] [liars-dice]

The times are processor seconds. They leave out compiling and building the tree, which is listed
beside them. Ours includes the best responses by which it knows when to stop, and is the median of
five runs. Theirs has only its iterations, and stops within a few percent of the first that will do.
"""

import sys
import time
from statistics import median

import pyspiel

import plybreed
from plybreed.search.cfr.solving import approaches
from plybreed.search.cfr.tree import flatten
from tests.bluffing_games import IN_OPEN_SPIEL, judged_by_open_spiel

TARGETS = {"leduc-poker": 0.002, "liars-dice": 0.01}
REPEATS = 5
LEAST_GROWTH, STEEPEST = 1.02, 2.5  # their exploitability falls no faster than that power


def timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def ours(name: str, theirs: pyspiel.Game) -> tuple[float, float, int, float]:
    """The seconds to build and to solve, the iterations, and OpenSpiel's exploitability."""
    game = plybreed.load_game(name)
    next(approaches(flatten(game)))  # which links the kernels
    tree, building = timed(lambda: flatten(game))
    runs = [timed(lambda: [*approaches(tree, TARGETS[name])][-1]) for _ in range(REPEATS)]
    found = runs[0][0]
    judged = judged_by_open_spiel(game, theirs, found.brain().odds)
    assert judged <= TARGETS[name] and abs(judged - found.exploitability) < 1e-6
    return building, median(seconds for _, seconds in runs), found.iterations, judged


def peers(name: str, game: pyspiel.Game) -> tuple[float, float, int, float]:
    solver, building = timed(lambda: pyspiel.CFRPlusSolver(game))
    seconds, iterations, next_check = 0.0, 0, 16
    while True:
        seconds += timed(solver.evaluate_and_update_policy)[1]
        if (iterations := iterations + 1) >= next_check:  # since to judge takes far longer
            judged = pyspiel.exploitability(game, solver.average_policy())
            if judged <= TARGETS[name]:
                return building, seconds, iterations, judged
            next_check = iterations * max((judged / TARGETS[name]) ** (1 / STEEPEST), LEAST_GROWTH)


def main() -> None:
    print("| Game | Solver | Building | Solving | Iterations | Exploitability | Speed |")
    print("|---" * 7 + "|")
    for name in sys.argv[1:] or TARGETS:
        game = pyspiel.load_game(IN_OPEN_SPIEL[name])
        rows = {"CFRPlusSolver": peers(name, game), "plybreed": ours(name, game)}
        for solver, (building, seconds, iterations, judged) in rows.items():
            cells = f"{building:.3f} | {seconds:.3f} | {iterations} | {judged:.5f}"
            speed = rows["CFRPlusSolver"][1] / seconds
            print(f"| {name} | {solver} | {cells} | {speed:.0f} |", flush=True)


if __name__ == "__main__":
    main()
