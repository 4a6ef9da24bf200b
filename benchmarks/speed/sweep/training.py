"""Each trainer's generations: what a second worker gains, and how much of one is compiled."""

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

import plybreed
from benchmarks.speed.sweep.rows import (
    CLASS,
    KIT,
    Done,
    Row,
    Work,
    kernels_row,
    new_name,
    seconds_each,
)
from plybreed.__main__ import YOUNG_OBJECTS
from plybreed.brains.scripts import bytecode
from plybreed.training.evolution.scripts import weighted_rules
from plybreed.training.run_loop import Resumption
from plybreed.training.runs import gather_settings, open_run

TWO_WORKERS, TURNS = 1.85, 5
NOT_BESIDE_KERNELS = "alphazero", "auto", "gomoku-islands", "guide"  # NumPy's work, or seconds long
SCRIPT_CACHES = bytecode._encode_line, bytecode._encode_script, weighted_rules._as_line


class Training(NamedTuple):
    recipe: str
    game: str | None
    skipped: int
    """The first generations, which are smaller than those that take most of a run's time."""
    timed: int
    """In each round."""
    data_games: int = 0
    """If it is fitted to data: the random games that this comes from."""

    def __str__(self) -> str:
        name = f"{self.recipe} in {self.game}" if self.game else self.recipe
        return f"{name}, from data" if self.data_games else name


TRAININGS = (
    Training("gomoku-scripts", None, 50, 20),
    Training("gomoku-scripts-classic", None, 50, 20),
    Training("gomoku-islands", None, 1, 2),
    Training("scripts", KIT, 40, 15),
    Training("weights", KIT, 0, 1),
    Training("scripts", CLASS, 0, 1),
    Training("draughts", None, 1, 1),
    Training("td", "2048", 100, 3),
    Training("chess-policy", None, 0, 2),
    Training("alphazero", KIT, 1, 1),
    Training("styles", KIT, 15, 5),
    Training("guide", KIT, 9, 2),
    Training("checkers", None, 0, 5, data_games=3000),
    Training("cfr", "liars-dice", 18, 3),
    Training("auto", KIT, 3, 4),
)

_open_runs = ExitStack()


def steady_runs(training: Training, *workers: int) -> list[Resumption]:
    """One for each number of workers, all at the same generation. Earlier ones are closed."""
    _open_runs.close()
    _open_runs.callback(gc.set_threshold, *gc.get_threshold())
    gc.set_threshold(YOUNG_OBJECTS)  # as the command does
    settings = gather_settings({}, game=training.game, generations=10**6)
    if training.data_games:
        data = f"{new_name()}.npz"
        plybreed.dataset(training.recipe, data, player="random", games=training.data_games)
        settings = gather_settings(settings, data=[data])
    runs = [
        _open_runs.enter_context(open_run(training.recipe, new_name(), settings, it, None))
        for it in workers
    ]
    runs[0].warm_up()
    list(islice(runs[0].generations(), training.skipped + 1))
    for run in runs[1:]:
        run.state = run.state._replace(trainer=runs[0].state.trainer)
        run.warm_up()
    return runs


def generations(run: Resumption, count: int) -> Work:
    """Without checkpoints, which take at most a fiftieth of a run, but might fall on any round."""

    def work() -> int:
        for each in SCRIPT_CACHES:  # or one run would compile the scripts for the other
            each.cache_clear()
        return sum(bool(next(run.generations())) for _ in range(count))

    return work


def alone(training: Training) -> Work:
    [run] = steady_runs(training, 1)
    return generations(run, training.timed)


def two_and_one(training: Training) -> tuple[Work, Work]:
    """They take turns within a round, since a shared machine's speed drifts."""
    turns, seconds = min(training.timed, TURNS), [0.0, 0.0]
    works = [generations(it, training.timed // turns) for it in steady_runs(training, 2, 1)]

    def both() -> Done:
        each = [[seconds_each(it, time.perf_counter) for it in works] for _ in range(turns)]
        seconds[:] = np.mean(each, axis=0)
        return Done(1, seconds[0])

    return both, lambda: Done(1, seconds[1])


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
