"""The loop of supervised fitting. A generation is one pass over the data."""

import math
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import Field

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.progress import Progress
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.shape import CalibratedShape, calibrated
from plybreed.games.game import Game
from plybreed.native import Singles, WordGrid, derive_seed
from plybreed.support.errors import InputError
from plybreed.support.writing import remove
from plybreed.training.deadlines import Deadline
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.replay import SAMPLES_FOLDER
from plybreed.training.self_play.fitting import check_loss, fit, warm_start
from plybreed.training.self_play.model import (
    DivergenceError,
    Model,
    Tensors,
    as_brain,
    moved_toward,
    read_model,
)
from plybreed.training.self_play.recipe import SelfPlayRecipe
from plybreed.training.self_play.trainer import weight_metrics
from plybreed.training.supervised.sources import find_data, read_data, with_data
from plybreed.training.supervised.store import HELD_OUT, Part, Store
from plybreed.training.trainer import Champion, Record


class SupervisedRecipe(SelfPlayRecipe):
    usual_generations = 10

    data: list[str] = Field(min_length=1, max_length=100_000)
    """Game files, scored positions, data sets or runs of self-play, to fit to, in place of play."""

    def check_game(self, game: Game) -> None:
        if not game.is_plain_duel:
            raise InputError(
                f"Fitting to data learns the chances of two sides that win or lose, and {game} is "
                "no such game. `plybreed train alphazero --game GAME --data` can start from it."
            )
        super().check_game(game)

    def sources(self, game: Game) -> list[str]:
        return with_data(super().sources(game), self.data)


class Kept(NamedTuple):
    """The pass that has done best on the positions that are held out."""

    generation: int
    loss: float
    weights: Tensors


@dataclass(frozen=True)
class Supervised(GradientTrainer[SupervisedRecipe]):
    shape: CalibratedShape
    model: Model
    averaged: Tensors
    """The mean of the weights over the last pass. This is what plays, since it is less noisy."""
    kept: Kept
    store: Store | None = None

    @classmethod
    def start(cls, recipe: SupervisedRecipe, game: Game) -> Self:
        game.require_perfect_information("Fitting to data")
        for text in recipe.data:
            find_data(text)
        shape, model = recipe.first_model(game)
        return cls(recipe, game, 0, shape, model, model.weights, Kept(0, math.inf, model.weights))

    @classmethod
    def resume(
        cls, recipe: SupervisedRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        shape, (generation, loss, weights) = (
            calibrated(recipe.shape, game, data["ramps"]),
            data["kept"],
        )
        tensors = (
            read_model(data),
            Tensors(*data["averaged"]),
            Kept(generation, loss, Tensors(*weights)),
        )
        store = Store(
            _data_file(folder), game.state_size + shape.learns_from_moves + 1, *data["store"]
        )
        return cls(recipe, game, data["generations"], shape, *tensors, store)

    @cached_property
    def best(self) -> LearnedBrain:
        return self._brain(self.averaged)

    def prepared(self, folder: RunFolder, progress: Progress) -> Self:
        """The files are read once, and again only if their packed copy has been deleted."""
        if self.store and self.store.is_whole():
            return self
        (path := _data_file(folder)).parent.mkdir(exist_ok=True)
        with_moves = self.shape.learns_from_moves
        parts = (
            read_data(find_data(it), self.game, self.recipe.learning, with_moves)
            for it in self.recipe.data
        )
        progress.begin("Reading the data", unit="positions")
        rows = _counted(chain.from_iterable(parts), progress)
        store = Store.write(path, self.game.state_size + with_moves + 1, rows)
        if self.store not in (None, store):
            remove(path)
            raise InputError("The data has changed since this run began. Choose another --out.")
        if store.rows < HELD_OUT:
            raise InputError(
                f"The data has {store.rows} quiet positions with a score or a result. "
                f"A fit needs {HELD_OUT} at the least, and a good one needs millions."
            )
        return replace(self, store=store)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        assert self.store
        number, model = self.played + 1, deepcopy(self.model)
        seed = derive_seed(self.recipe.seed, "fitting", number)
        if self.recipe.start_from and number == 1:
            rows, targets, order = next(self.store.shuffled(seed))
            sample, prior = (rows[order], targets[order]), self.recipe.learning.prior_positions
            warm_start(model, self.shape, self.game, *sample, prior)
        arena.progress.begin(f"Pass {number:,}", self.store.rows, "positions")
        fitted, kept_back = self.store.shuffled(seed), self.store.held_out()
        try:
            loss, averaged = self._fit(model, fitted, self.recipe.learning.rates, arena)
            trial = deepcopy(model._replace(weights=averaged))
            held_out, _ = self._fit(trial, kept_back, (0, 0, 0), arena)
            kept = min(self.kept, Kept(number, held_out, averaged), key=lambda it: it.loss)
            after = self._advanced(model=model, averaged=averaged, kept=kept)
            losses = {"loss": round(loss, 5), "validation_loss": round(held_out, 5)}
            return after, {"positions": self.store.rows} | losses | weight_metrics(
                after.best, self.game
            )
        except DivergenceError as error:
            raise self._diverged(error) from None

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        assert self.store
        return {
            "generations": self.played,
            **self.model._asdict(),
            "averaged": self.averaged,
            "kept": self.kept,
            "ramps": self.shape.ramps,
            "store": (self.store.rows, self.store.checksum),
        }

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        """Later passes may only have learned the data by heart."""
        return Champion(self.kept.generation, self._brain(self.kept.weights), [])

    def _brain(self, weights: Tensors) -> LearnedBrain:
        model = self.model._replace(weights=weights)
        return as_brain(model, self.shape, self.game, self.recipe.learning.scale)

    def _fit(
        self, model: Model, parts: Iterable[Part], rates: tuple[float, float, float], arena: Arena
    ) -> tuple[float, Tensors]:
        """Returns the mean loss, and the mean of the weights after each part."""
        mean, loss, count = model.weights, 0.0, 0
        for rows, targets, order in parts:
            count += len(rows)
            own = fit(model, self.shape, self.game, rows, targets, rates, order, arena.workers)
            loss += len(rows) / count * (own - loss)
            mean = moved_toward(mean, model.weights, len(rows) / count)
            arena.progress.advance(len(rows))
        return check_loss(loss), mean


def _counted(
    parts: Iterable[tuple[WordGrid, Singles]], progress: Progress
) -> Iterator[tuple[WordGrid, Singles]]:
    for states, targets in parts:
        yield states, targets
        progress.advance(len(states))


def _data_file(folder: RunFolder) -> Path:
    return folder.path / SAMPLES_FOLDER / "data.bin"
