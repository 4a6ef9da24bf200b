"""How fast this machine plays and trains. Every figure leaves out start-up and compilation."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from plybreed.arena.events.event import MAX_GAMES, Event
from plybreed.arena.events.matches import play_match
from plybreed.arena.play.arena import open_arena
from plybreed.games.catalogue import load_game
from plybreed.native import available_cores
from plybreed.players.loading import load_player
from plybreed.players.searchers import strategy_for
from plybreed.training.recipe_files import read_recipe_table, resolve
from plybreed.training.shipped import SHIPPED
from plybreed.training.trainers import TRAINERS

GAME = "gomoku,size=10"
RECIPE = "gomoku-scripts"
TRAINING_GAMES_PER_SECOND = 10_000  # a rough rate, which only sizes the job


class Figure(NamedTuple):
    key: str
    label: str
    value: float
    unit: str


def measure_speed(seconds: float, workers: int | None = None) -> Iterator[Figure]:
    """Yield each figure as it is measured, in about `seconds`."""
    workers = available_cores() if workers is None else workers
    for player in ("random", "reference"):
        label = f"{GAME}: {player} against itself"
        yield from _scaling(player, label, workers, partial(match_rate, GAME, player, seconds))
    yield from _scaling(
        "train", f"train {RECIPE}", workers, partial(training_rate, RECIPE, seconds)
    )


def match_rate(game_text: str, player_text: str, seconds: float, workers: int) -> float:
    """Games a second, from the starting position, in a match that lasts about `seconds`."""
    game = load_game(game_text)
    player = load_player(player_text, game)
    play = partial(
        play_match, Event(game, workers=workers, openings="none"), [player, player], hypotheses=None
    )
    trial = play(games=1000)
    result = play(games=min(max(round(seconds * trial.games / trial.seconds), 2), MAX_GAMES))
    return result.games / result.seconds


def training_rate(name: str, seconds: float, workers: int) -> float:
    """Games a second over a recipe's first generations: the same ones for any `workers`."""
    recipe = resolve(read_recipe_table(SHIPPED[name]), {}, name)
    game = load_game(recipe.game)
    trainer = TRAINERS[recipe.trainer].trainer.start(recipe, game)
    with open_arena(game, workers) as arena:
        arena.warm_up(strategy_for(trainer.best, game))
        started = time.perf_counter()
        while arena.games_played < seconds * TRAINING_GAMES_PER_SECOND:
            trainer, _ = trainer.step(arena)
        return arena.games_played / (time.perf_counter() - started)


def _scaling(key: str, label: str, workers: int, rate: Callable[[int], float]) -> Iterator[Figure]:
    alone = rate(1)
    yield Figure(f"{key}_games_per_second", f"{label}, 1 worker", alone, "games/s")
    if workers != 1:
        yield Figure(
            f"{key}_speedup", f"{label}, {workers} workers", rate(workers) / alone, "times"
        )
