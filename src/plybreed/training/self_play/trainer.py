"""The self-play loop. Each step is a pure function of the recipe and the generation before."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.shape import COUNTS, CalibratedShape, calibrated
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.searchers import strategy_for
from plybreed.support.cancellation import result_of
from plybreed.training import replay
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer, describe_games
from plybreed.training.self_play import samples
from plybreed.training.self_play.fitting import check_loss, fit, warm_start
from plybreed.training.self_play.model import (
    DivergenceError,
    Model,
    Tensors,
    as_brain,
    limit_taper,
    moved_toward,
    read_model,
)
from plybreed.training.self_play.move_order import fit_move_order
from plybreed.training.self_play.recipe import SelfPlayRecipe
from plybreed.training.self_play.samples import Shard
from plybreed.training.trainer import Record
from plybreed.training.unseen import note_unseen_numbers

FIT_AT_ONCE = 100_000  # positions


@dataclass(frozen=True)
class SelfPlay(GradientTrainer[SelfPlayRecipe]):
    shape: CalibratedShape
    model: Model
    averaged: Tensors
    """The weights that play."""
    window: tuple[Shard, ...]
    """The replay buffer."""

    @classmethod
    def start(cls, recipe: SelfPlayRecipe, game: Game) -> Self:
        shape, model = recipe.first_model(game)
        return cls(recipe, game, 0, shape, model, model.weights, ())

    @classmethod
    def resume(
        cls, recipe: SelfPlayRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        window = replay.read_window(folder, data["window"], Shard)
        shape = calibrated(recipe.shape, game, data.get("ramps"))
        averaged = Tensors(*data.get("averaged") or data["weights"])
        return cls(recipe, game, data["generations"], shape, read_model(data), averaged, window)

    @cached_property
    def best(self) -> LearnedBrain:
        model = self.model._replace(weights=self.averaged)
        return as_brain(model, self.shape, self.game, self.recipe.learning.scale)

    def warm_up(self) -> None:
        if not self.shape.numbers:
            subject = "without shape.numbers=true, the brain"
            note_unseen_numbers(self.game, subject, bool(self.shape.features))
        no_games = Results.blank(0)
        shard = samples.collect(self.game, 0, no_games, [], self.recipe.learning.targets_in(1))
        fit(self.model, self.shape, self.game, shard.states, shard.targets, (0, 0, 0))

    def step(self, arena: Arena) -> tuple[Self, Record]:
        try:
            after, record = self._play_and_fit(arena)
            return after, record | weight_metrics(after.best, self.game)
        except DivergenceError as error:
            raise self._diverged(error) from None

    def _play_and_fit(self, arena: Arena) -> tuple[Self, Record]:
        number, learning, model = self.played + 1, self.recipe.learning, deepcopy(self.model)
        overlaps = self.recipe.overlap and self.window
        fitting = arena.start_here(lambda _: self._fit(model, self.window)) if overlaps else None
        results = arena.play(matchups := self._matchups(number))
        how = self.recipe.targets_in(number), self.shape.learns_from_moves
        shard = samples.collect(self.game, number, results, matchups, *how)
        bounds = learning.replay_window, learning.replay_megabytes
        window = replay.window_with(self.window, shard, *bounds)
        if self.recipe.start_from and number == 1:
            prior = learning.prior_positions
            warm_start(model, self.shape, self.game, shard.states, shard.targets, prior)
        loss = result_of(fitting) if fitting else self._fit(model, window, arena.workers)
        record = {"positions": sum(len(each.targets) for each in window), "loss": round(loss, 5)}
        if self.shape.move_order:
            record["move_accuracy"] = round(fit_move_order(model, self.game, results, matchups), 4)
        share = 1 / max(learning.average_window * number, 1)
        averaged = moved_toward(self.averaged, model.weights, share)
        return self._advanced(
            model=model, averaged=averaged, window=window
        ), record | describe_games(results)

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.played,
            **self.model._asdict(),
            "averaged": self.averaged if self.recipe.learning.average_window else None,
            "ramps": self.shape.ramps,
            "window": replay.write_window(folder, self.window, saved.window),
        }

    def _matchups(self, generation: int) -> list[Matchup]:
        """Only the first game of each pair, since the second would open the same way."""
        recipe, seed = self.recipe, derive_seed(self.recipe.seed, "generation", generation)
        player = strategy_for(self.best, self.game, recipe.search.limits())
        spread = np.random.default_rng(seed).integers(
            1 + (recipe.opening_spread or 0), size=recipe.games_in(generation)
        )
        return [
            Matchup(
                player,
                player,
                1,
                seed,
                recipe.opening_plies + more,
                2 * pair,
                recipe.max_plies,
                judges=(player,) if recipe.balanced else (),
            )
            for pair, more in enumerate(spread.tolist())
        ]

    def _fit(self, model: Model, window: tuple[Shard, ...], workers: int = 1) -> float:
        recipe, learning, total = self.recipe, self.recipe.learning, 0.0
        count, generation = learning.replay_ratio * len(window[-1].targets), self.played + 1
        for done in range(0, count, FIT_AT_ONCE):
            seed = derive_seed(recipe.seed, "fitting", generation, done)
            states, targets = samples.draw(window, min(count - done, FIT_AT_ONCE), seed)
            if learning.symmetries and self.game.cell_words:
                samples.turn(self.game, states)
            total += len(states) * fit(
                model, self.shape, self.game, states, targets, learning.rates, workers=workers
            )
        if learning.least_taper:
            features = model.weights.dense[COUNTS + len(self.game.pieces.kinds) :]
            limit_taper(features, learning.least_taper)
        return check_loss(total / max(count, 1))


def weight_metrics(brain: LearnedBrain, game: Game) -> Record:
    return {f"weight_{name}": round(it, 4) for name, it in brain.worths(game).items()}
