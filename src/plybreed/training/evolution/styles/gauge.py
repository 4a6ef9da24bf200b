"""Measuring a run's traits in the games that its players have played."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.results import FloatGrid
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.senses import sensor_code
from plybreed.games.sensors.catalogue import probes_of
from plybreed.support.callbacks import call, finite_number
from plybreed.support.errors import known_name
from plybreed.training.evolution.contest import Games
from plybreed.training.evolution.styles.replays import Replays, mean_readings
from plybreed.training.evolution.styles.traits import LENGTH, OwnTraits, own_trait, traits_of

OWN_WEIGHT = 2.0  # of a user's trait, beside the built-in ones


class Gauge:
    def __init__(self, game: Game, names: Sequence[str] | None, own: OwnTraits) -> None:
        """`names` picks from the built-in traits. One of the user's `own` replaces its namesake."""
        known = {it.name: it for it in traits_of(game)}
        wanted = known if names is None else [known_name(it, known, "trait") for it in names]
        built_in = [it for it in known.values() if it.name in wanted and it.name not in own]
        sensed = [it for it in built_in if it.key]
        self.traits = [*sensed, *[LENGTH] * (LENGTH in built_in), *map(own_trait, own)]
        self.weights = np.array([OWN_WEIGHT if it.name in own else 1.0 for it in self.traits])
        questions = [(sensor_code(it.key), it.is_rivals) for it in sensed]
        self._questions, self._own = np.array(questions, np.int64).reshape(-1, 2), own
        self._scales = np.array([probes_of(game)[it.key].scale for it in sensed])

    def measure(self, arena: Arena, games: Games) -> FloatGrid:
        """By game and trait, for the first player of each. It is NaN if the trait never arose."""
        replays, results = Replays.of(games), games.results
        shares = np.array_split(replays.rows, min(arena.workers, len(results)))
        readings = arena.share(mean_readings, [(Replays(it), self._questions) for it in shares])
        columns = [np.concatenate(readings) / self._scales]
        if LENGTH in self.traits:
            columns.append(results.plies - results.rolls)
        if self._own:
            each = (list(replays.choices(arena.game, at)) for at in range(len(results)))
            means = [[_mean(*it, choices) for it in self._own.items()] for choices in each]
            columns.append(np.array(means))
        return np.column_stack(columns)


def _mean(name: str, trait: Callable[..., Any], choices: Sequence[tuple[Position, str]]) -> float:
    expected = f"The trait {name} must return None or a number"
    answers = (call(trait, *choice) for choice in choices)
    return fmean([finite_number(it, expected) for it in answers if it is not None] or [np.nan])
