"""Each trainer's generations: what a second worker gains, and how much of one is compiled."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

import plybreed
from benchmarks.speed.sweep.rows import CLASS, KIT, Row, Work, kernels_row, new_name
from plybreed.training.runs import gather_settings, open_run

TWO_WORKERS = 1.85
NOT_BESIDE_KERNELS = "alphazero", "gomoku-islands", "guide"  # PyTorch's work, or seconds long


class Training(NamedTuple):
    recipe: str
    game: str | None
    skipped: int
    """The first generations, which are smaller than the rest."""
    timed: int
    """In each round."""
    data_games: int = 0
    """If it is fitted to data: the random games that this comes from."""

    def __str__(self) -> str:
        name = f"{self.recipe} in {self.game}" if self.game else self.recipe
        return f"{name}, from data" if self.data_games else name


TRAININGS = (
    Training("gomoku-scripts", None, 5, 4),
    Training("gomoku-scripts-classic", None, 10, 10),
    Training("gomoku-islands", None, 0, 1),
    Training("scripts", KIT, 2, 5),
    Training("weights", KIT, 0, 1),
    Training("scripts", CLASS, 0, 1),
    Training("draughts", None, 1, 1),
    Training("td", "2048", 50, 5),
    Training("chess-policy", None, 0, 1),
    Training("alphazero", KIT, 1, 1),
    Training("styles", KIT, 1, 2),
    Training("guide", KIT, 0, 1),
    Training("checkers", None, 0, 1, data_games=3000),
    Training("cfr", "liars-dice", 1, 1),
)

_open_runs = ExitStack()


def generations(training: Training, workers: int) -> Work:
    """The same ones, in the same order, for any number of workers."""
    settings = gather_settings({}, game=training.game, generations=10**6)
    if training.data_games:
        data = f"{new_name()}.npz"
        plybreed.dataset(training.recipe, data, player="random", games=training.data_games)
        settings = gather_settings(settings, data=[data])
    run = _open_runs.enter_context(open_run(training.recipe, new_name(), settings, workers, None))
    run.warm_up()
    played = run.generations()
    list(islice(played, training.skipped + 1))
    return lambda: len(list(islice(played, training.timed)))


def alone(training: Training) -> Work:
    _open_runs.close()
    return generations(training, 1)


def two_and_one(training: Training) -> tuple[Work, Work]:
    one = alone(training)
    return generations(training, 2), one


def with_own_selection() -> tuple[Work, Work]:
    def truncation(scores: Any, count: int, rng: object) -> Any:
        return np.resize(np.argsort(-scores, kind="stable")[:8], count)

    def games(selection: Any) -> int:
        options = {"generations": 1, "workers": 1, "settings": settings, "selection": selection}
        return plybreed.train("checkers-weights", out=new_name(), **options).games

    settings = {"search.depth": 1, "selection.parents": 8, "selection.elitism": False}
    settings |= {"playoff.entrants": 1, "measure.retest_games": 2}
    return partial(games, truncation), partial(games, None)


def rows() -> Iterator[Row]:
    for it in TRAININGS:
        prepare = partial(two_and_one, it)
        title = f"{it}, two workers"
        yield Row(title, "one worker", TWO_WORKERS, prepare, on_the_clock=True, is_warm=True)
    for it in TRAININGS:
        if it.recipe not in NOT_BESIDE_KERNELS:
            yield kernels_row(f"{it}, a generation", partial(alone, it))._replace(is_warm=True)
    yield Row("a selection in Python", "the recipe's own", 0.8, with_own_selection)
