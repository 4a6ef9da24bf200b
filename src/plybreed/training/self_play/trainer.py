"""The self-play loop. Each step is a pure function of the recipe and the generation before."""

import math
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.arena.results import Results
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.explaining import piece_values
from plybreed.brains.learned.shape import CalibratedShape, calibrated
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.searchers import strategy_for
from plybreed.training import replay
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer, describe_games
from plybreed.training.self_play import samples
from plybreed.training.self_play.fitting import fit
from plybreed.training.self_play.model import DivergenceError, Model, Tensors, as_brain, new_model
from plybreed.training.self_play.recipe import SelfPlayRecipe
from plybreed.training.self_play.samples import Shard
from plybreed.training.trainer import Record
from plybreed.training.unseen import note_unseen_numbers

MAX_LOSS = 10 * math.log(2)  # ten times that of knowing nothing
FIT_AT_ONCE = 100_000  # positions


@dataclass(frozen=True)
class SelfPlay(GradientTrainer[SelfPlayRecipe]):
    shape: CalibratedShape
    model: Model
    window: tuple[Shard, ...]
    """The replay buffer."""

    @classmethod
    def start(cls, recipe: SelfPlayRecipe, game: Game) -> Self:
        shape = calibrated(recipe.shape, game)
        model = new_model(shape, game, derive_seed(recipe.seed, "first weights"))
        return cls(recipe, game, 0, shape, model, ())

    @classmethod
    def resume(
        cls, recipe: SelfPlayRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        model = Model(Tensors(*data["weights"]), Tensors(*data["squares"]), data["largest"])
        window = replay.read_window(folder, data["window"], Shard)
        shape = calibrated(recipe.shape, game, data.get("ramps"))
        return cls(recipe, game, data["generations"], shape, model, window)

    @cached_property
    def best(self) -> LearnedBrain:
        return as_brain(self.model, self.shape, self.game, self.recipe.learning.scale)

    def warm_up(self) -> None:
        if not self.shape.numbers:
            subject = "without shape.numbers=true, the brain"
            note_unseen_numbers(self.game, subject, bool(self.shape.features))
        no_games = Results.blank(0)
        shard = samples.collect(self.game, 0, no_games, [], self.recipe.learning.targets_in(1))
        fit(self.model, self.shape, self.game, shard.states, shard.targets, (0, 0, 0))

    def step(self, arena: Arena) -> tuple[Self, Record]:
        number, learning = self.played + 1, self.recipe.learning
        results = arena.play(encounters := self._encounters(number))
        shard = samples.collect(self.game, number, results, encounters, learning.targets_in(number))
        bounds = learning.replay_window, learning.replay_megabytes
        window, model = replay.window_with(self.window, shard, *bounds), deepcopy(self.model)
        try:
            loss = self._fit(model, window, learning.replay_ratio * len(shard.targets), number)
            after = self._advanced(model=model, window=window)
            values = piece_values(self.shape, after.best.weights, self.game)
        except DivergenceError as error:
            raise self._diverged(error) from None
        return after, {
            "positions": sum(len(each.targets) for each in window),
            "loss": round(loss, 5),
            **describe_games(results),
            **{f"weight_{name}": round(it, 4) for name, it in values.items()},
        }

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.played,
            **self.model._asdict(),
            "ramps": self.shape.ramps,
            "window": replay.write_window(folder, self.window, saved.window),
        }

    def _encounters(self, generation: int) -> list[Encounter]:
        """Only the first game of each pair, since the second would open the same way."""
        recipe, seed = self.recipe, derive_seed(self.recipe.seed, "generation", generation)
        player = strategy_for(self.best, self.game, recipe.search.limits())
        spread = np.random.default_rng(seed).integers(
            1 + (recipe.opening_spread or 0), size=recipe.games
        )
        return [
            Encounter(
                player, player, 1, seed, recipe.opening_plies + more, 2 * pair, recipe.max_plies
            )
            for pair, more in enumerate(spread.tolist())
        ]

    def _fit(self, model: Model, window: tuple[Shard, ...], count: int, generation: int) -> float:
        recipe, learning, total = self.recipe, self.recipe.learning, 0.0
        rates = learning.learning_rate, learning.table_learning_rate, learning.nnue_learning_rate
        for done in range(0, count, FIT_AT_ONCE):
            seed = derive_seed(recipe.seed, "fitting", generation, done)
            states, targets = samples.draw(window, min(count - done, FIT_AT_ONCE), seed)
            total += len(states) * fit(model, self.shape, self.game, states, targets, rates)
        if not total <= MAX_LOSS * count:
            raise DivergenceError(f"its loss is {total / count:.3g}, where guessing has 0.69")
        return total / max(count, 1)
