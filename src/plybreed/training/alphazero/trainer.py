"""The AlphaZero loop. Each step is a pure function of the recipe and the generation before.

While the workers play a generation's games, the network is fitted to the generations before it.
A run that has data begins with *pretraining*: generations that fit to it, and play no games.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Worker
from plybreed.arena.play.progress import Progress
from plybreed.arena.play.results import Results
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.resnet.brain import MAX_WEIGHT, ResNetBrain, read_inputs
from plybreed.brains.resnet.weights import Architecture
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.search.limits import Limits
from plybreed.search.mcts.settings import settle
from plybreed.support.cancellation import Cancellation, result_of
from plybreed.training import replay
from plybreed.training.alphazero.batches import Batch, Batches, batches_for
from plybreed.training.alphazero.fitting import check_device, fit
from plybreed.training.alphazero.games import Job, play_games
from plybreed.training.alphazero.model import Model, new_model
from plybreed.training.alphazero.novelty import inputs_with_novelty
from plybreed.training.alphazero.recipe import AlphaZeroRecipe
from plybreed.training.alphazero.recorded import RECORDED, read_recorded
from plybreed.training.alphazero.shards import Shard
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer, describe_games, shrinking_lots
from plybreed.training.growing import check_room, grow_resnet
from plybreed.training.supervised.sources import find_data
from plybreed.training.trainer import Record

JOBS_PER_WORKER = 4
# A narrow network learns sooner, and a wide one more. A run starts with this share of the usual
# multiplications, and takes them all from that generation on.
FIRST_SHARE, WIDENING = 1 / 3, 100
PRETRAINING_POSITIONS, DATA_PASSES = 40_000, 4


@dataclass(frozen=True)
class AlphaZero(GradientTrainer[AlphaZeroRecipe]):
    architecture: Architecture
    model: Model
    window: tuple[Shard, ...]
    """The replay buffer."""
    batches: Callable[[], Batches]
    """Cached, since it takes a while to find the symmetries."""

    @classmethod
    def start(cls, recipe: AlphaZeroRecipe, game: Game) -> Self:
        check_device(recipe.device)
        for text in recipe.data or ():
            find_data(text)
        start = recipe.start(game)
        brain = start.as_kind(ResNetBrain) if start else None
        inputs = brain.architecture.inputs.widened(game) if brain else inputs_with_novelty(game)
        architecture = Architecture.of(recipe.network, inputs)
        narrow = Architecture.of(recipe.network, inputs, FIRST_SHARE)
        if start:
            check_room(start, architecture)
        if not recipe.data and (not brain or brain.architecture.channels <= narrow.channels):
            architecture = narrow
        model = _first_model(architecture, brain, recipe.seed)
        return cls(
            recipe, game, 0, architecture, model, (), cache(partial(batches_for, inputs, game))
        )

    @classmethod
    def resume(
        cls, recipe: AlphaZeroRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        check_device(recipe.device)
        inputs = read_inputs(data["inputs"], game)
        architecture, model = Architecture.of(recipe.network, inputs), Model(**data["model"])
        architecture = architecture._replace(channels=data.get("channels", architecture.channels))
        window = replay.read_window(folder, data["window"], Shard)
        return cls(
            recipe,
            game,
            data["generations"],
            architecture,
            model,
            window,
            cache(partial(batches_for, inputs, game)),
        )

    @cached_property
    def best(self) -> ResNetBrain:
        return ResNetBrain(self.architecture, self.model.averaged)

    def warm_up(self) -> None:
        self.batches()
        self._fitted((), 0, Cancellation())
        job = self._jobs(1)[0]
        no_games = job._replace(games=[job.games[0]._replace(games=0)])
        play_games(Worker(self.game, Cancellation(), self.recipe.conditions()), no_games)

    def prepared(self, folder: RunFolder, progress: Progress) -> Self:
        if self.window or not self.recipe.data:
            return self
        paths, unit = [*map(find_data, self.recipe.data)], self.architecture.inputs.return_unit
        most = self.recipe.learning.replay_megabytes
        return replace(self, window=(read_recorded(paths, self.game, unit, most, progress),))

    def step(self, arena: Arena) -> tuple[Self, Record]:
        learning, fitting = self.recipe.learning, arena.start_here(self._fit)
        if self._pretraining_positions:
            model, losses = result_of(fitting)
            return self._advanced(model=model), {"positions": len(self.window[0].values), **losses}
        shards, results = zip(*arena.share(play_games, self._jobs(arena.workers)), strict=True)
        model, losses = result_of(fitting)
        limits = learning.replay_window, learning.replay_megabytes
        window = replay.window_with(self.window, replay.joined(shards), *limits)
        return self._advanced(**self._widened(model), window=window), {
            "positions": sum(len(each.values) for each in window),
            **losses,
            **describe_games(Results.joined(results)),
        }

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.played,
            "channels": self.architecture.channels,
            "inputs": self.architecture.inputs.stored(),
            "model": self.model._asdict(),
            "window": replay.write_window(folder, self.window, saved.window),
        }

    @property
    def _pretraining_positions(self) -> int:
        """How many the next generation draws from the data, or 0 once it is to play."""
        if not self.window or self.window[-1].generation != RECORDED:
            return 0
        left = DATA_PASSES * len(self.window[-1].values) - self.played * PRETRAINING_POSITIONS
        return max(min(left, PRETRAINING_POSITIONS), 0)

    def _widened(self, model: Model) -> dict[str, Any]:
        """The next generation's architecture and model."""
        usual = Architecture.of(self.recipe.network, self.architecture.inputs)
        if self.played + 1 < WIDENING or usual == self.architecture:
            return {"model": model}
        brain = ResNetBrain(self.architecture, model.averaged)
        return {"architecture": usual, "model": _first_model(usual, brain, self.recipe.seed)}

    def _jobs(self, workers: int) -> list[Job]:
        recipe, number = self.recipe, self.played + 1
        is_taught = recipe.start_from or self.architecture.inputs.novelty
        share, td_lambda = (
            recipe.gumbel.playouts_in(number) * (not is_taught),
            recipe.learning.td_lambda,
        )
        if self.game.is_interpreted:  # where playouts are too slow, the game's own end is the one
            share, td_lambda = 0.0, td_lambda + (1 - td_lambda) * min(2 * share, 1)
        limits = recipe.search.limits()._replace(tree_options=_tree_options(self.game, share))
        how = number, self.best, limits, recipe.gumbel.candidates, td_lambda
        sized = recipe.model_copy(update={"games": recipe.games_in(number, self.game)})
        [games] = sized.self_play(self.game, number, 1)
        bounds = shrinking_lots(len(games), JOBS_PER_WORKER * workers)
        return [Job(*how, games[first:end]) for first, end in pairwise(bounds)]

    def _fit(self, cancellation: Cancellation) -> tuple[Model, Record]:
        recipe, learning, number = self.recipe, self.recipe.learning, self.played + 1
        fresh = sum(len(it.values) for it in self.window[-1:] if it.generation != RECORDED)
        positions = self._pretraining_positions or learning.replay_ratio * fresh
        if not (steps := math.ceil(positions / learning.batch_size)):
            return self.model, dict.fromkeys(("policy_loss", "value_loss"))
        seed, rate = derive_seed(recipe.seed, "fitting", number), learning.rate_in(number)
        drawn = self.batches().draw(self.window, steps, learning.batch_size, seed)
        model, (policy, value) = self._fitted(drawn, rate, cancellation)
        if not np.all(np.abs(model.weights) <= MAX_WEIGHT):
            raise self._diverged(f"a weight is NaN, or beyond {MAX_WEIGHT:,.0f}")
        return model, {"policy_loss": round(policy, 5), "value_loss": round(value, 5)}

    def _fitted(
        self, batches: Iterable[Batch], rate: float, cancellation: Cancellation
    ) -> tuple[Model, list[float]]:
        how = self.recipe.learning, rate, self.recipe.device
        return fit(self.model, self.architecture, batches, *how, cancellation)


def _first_model(architecture: Architecture, brain: ResNetBrain | None, seed: int) -> Model:
    """It plays as the brain does, if there is one."""
    model = new_model(architecture, derive_seed(seed, "first weights"))
    if brain:
        grow_resnet(brain, architecture, model.weights)
        model.averaged[:] = model.weights
    return model


def _tree_options(game: Game, playouts: float) -> tuple[tuple[str, float], ...]:
    """Playouts use RAVE and MAST wherever `mcts` would, and so tell of every move."""
    if not playouts:
        return (("playouts", 0.0),)
    usual = settle(game, PlayoutBrain.offers, Limits())
    return ("playouts", playouts), ("rave", usual.rave), ("mast", usual.mast)
