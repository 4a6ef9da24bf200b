"""Gomoku's speed beside OpenSpiel, scaling to two workers, and start-up.

Each round measures every figure once, so a machine whose pace drifts affects both sides of a
ratio alike. The table gives the median of the rounds, and their range.
"""

import random
import tempfile
import time

import pyspiel

from plybreed.reports.speed import GAME, match_rate
from tests.commands import print_medians, run_json, wall_seconds

ROUNDS, SECONDS = 5, 1.0
GENERATIONS = {"gomoku-scripts": 100, "gomoku-scripts-classic": 100, "chess": 8, "draughts": 20}


def open_spiel_rate() -> float:
    game = pyspiel.load_game("gomoku", {"size": 10})
    games, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < SECONDS:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        games += 1
    return games / elapsed


def training_seconds(recipe: str, workers: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        options = ("--generations", GENERATIONS[recipe], "--workers", workers, "--out", out)
        return run_json("train", recipe, *options, "--set=measure.retest_games=2")["seconds"]


def one_round() -> dict[str, float]:
    peer = open_spiel_rate()
    figures = {"OpenSpiel random games/s": peer}
    for player in ("random", "reference"):
        alone = match_rate(GAME, player, SECONDS, workers=1)
        figures[f"{player} games/s"] = alone
        figures[f"{player}, times OpenSpiel"] = alone / peer
        figures[f"{player} match, 2 workers over 1"] = match_rate(GAME, player, SECONDS, 2) / alone
    for recipe in GENERATIONS:
        one, two = (training_seconds(recipe, workers) for workers in (1, 2))
        figures[f"train {recipe}, 2 workers over 1"] = one / two
    figures["--help, seconds"] = wall_seconds("--help")
    figures["analyse, seconds"] = wall_seconds("analyse", GAME, "reference")
    figures["match of 100 games, seconds"] = wall_seconds(
        "match", GAME, "reference", "random", "--games=100"
    )
    return figures


if __name__ == "__main__":
    print_medians(one_round, ROUNDS)
