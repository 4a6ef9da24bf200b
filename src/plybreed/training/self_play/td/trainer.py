"""The loop of TD learning. Each step is a pure function of the recipe and the generation before.

One worker fits the last generation's games while the others play the next.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.brains.learned.td.brain import MAX_WEIGHT, TdBrain, Weights, tensor_shapes
from plybreed.brains.learned.td.calibration import calibrate
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.strategy import MoveScoring
from plybreed.support.cancellation import result_of
from plybreed.training import replay
from plybreed.training.deadlines import Deadline
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer, describe_games, shrinking_lots
from plybreed.training.self_play.model import moved_toward
from plybreed.training.self_play.td.fitting import Steps, fit
from plybreed.training.self_play.td.games import Job, Shard, play_games
from plybreed.training.self_play.td.recipe import TdRecipe
from plybreed.training.trainer import Champion, Record

FIRST_GAMES = 8
GROWTH = 0.05  # a generation adds this share to the positions so far
MOST_POSITIONS, MOST_NUMBERS = 500_000, 20_000_000  # in a generation
JOB_POSITIONS, FEWEST_JOBS, SLOW_GAME_JOBS = 20_000, 2, 16
SHORTEST_LIMIT, LIMIT_FACTOR = 1000, 3  # a game is cut short at so many times the longest yet
AVERAGE_WINDOW = 0.12  # of the positions so far
MOST_EXPLORATION = 0.2
REPLAY_WINDOW, REPLAY_MEGABYTES = 0.2, 200
INPUT_RANGE = 0.2
OUTPUT_RATE, INPUT_RATE = 0.3, 10.0  # the network's two layers', in learning rates


class Experience(NamedTuple):
    """What the games so far have shown."""

    positions: int = 0
    fitted: int = 0
    """With those that were replayed."""
    length: float = 0.0
    """The positions in a game of the latest generation."""
    longest: int = 0
    """The plies of the longest game that came to its end."""
    spread: float = 0.0
    """The root of the mean squared return, about its mean, as a moving average."""


@dataclass(frozen=True)
class Td(GradientTrainer[TdRecipe]):
    brain: TdBrain
    """What plays. A network's weights are a moving average, which takes out the steps' noise."""
    latest: Weights
    experience: Experience
    window: tuple[Shard, ...]
    """The replay buffer. Its last shard is still to be fitted."""

    @classmethod
    def start(cls, recipe: TdRecipe, game: Game) -> Self:
        if not (start := recipe.start(game)):
            first = _first_brain(recipe, game)
            return cls(recipe, game, 0, first, first.weights, Experience(), ())
        brain = start.as_kind(TdBrain)
        if (brain.hidden_units, brain.has_ntuples) != (recipe.td.hidden_units, recipe.td.ntuples):
            raise start.misfit(recipe.room_for_start(game))
        # Its steps are as small as they would be late in a run, so as not to wreck what it knows.
        fitted = round(30 * recipe.td.patience * brain.size())
        own = TdBrain(brain.calibration, brain.weights, brain.bounds)
        return cls(recipe, game, 0, own, own.weights, Experience(fitted=fitted), ())

    @classmethod
    def resume(cls, recipe: TdRecipe, game: Game, data: dict[str, Any], folder: RunFolder) -> Self:
        brain, experience = (
            TdBrain.from_fields(data["brain"], game),
            Experience(*data["experience"]),
        )
        window = replay.read_window(folder, data["window"], Shard)
        latest = Weights(*data["latest"] or brain.weights)
        return cls(recipe, game, data["generations"], brain, latest, experience, window)

    @property
    def best(self) -> TdBrain:
        return self.brain

    def warm_up(self) -> None:
        numbers = np.zeros((0, len(self.brain.valuer(self.game).numbers)), np.int64)
        rewards = np.zeros((0, self.game.players), np.float32)
        shard = Shard(0, numbers, np.zeros(0, np.int32), np.zeros(0, np.int32), rewards)
        fit(self.brain, self.game, shard, self._steps(self.experience))

    def step(self, arena: Arena) -> tuple[Self, Record]:
        window, ratio = self.window, self.recipe.replay_ratio(self.game)
        fitting = window and arena.start_here(lambda _: self._fit(window, self.experience))
        shards, parts = zip(*arena.share(play_games, self._jobs()), strict=True)
        shard, results = replay.joined(shards), Results.joined(parts)
        experience = self._with_games(shard, results)
        learned, error, fitted = result_of(fitting) if fitting else self._fit((shard,), experience)
        seen = [*self.brain.bounds[: 2 * self.brain.bounds.any()], *_range(results)]
        weights, bounds = learned.weights, np.array([min(seen), max(seen)], np.float32)
        if learned.hidden_units:
            share = len(shard.links) / max(AVERAGE_WINDOW * experience.positions, 1)
            weights = moved_toward(self.brain.weights, weights, share).copied()
        after = self._advanced(
            brain=TdBrain(learned.calibration, weights, bounds),
            latest=learned.weights,
            experience=experience._replace(fitted=experience.fitted + fitted),
            window=replay.window_with(window, shard, REPLAY_WINDOW, REPLAY_MEGABYTES * (ratio > 1)),
        )
        record = {"td_error": float(f"{math.sqrt(error):.4g}")}
        return after, record | describe_games(results)

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.played,
            "brain": self.brain.fields(),
            "latest": self.latest if self.brain.hidden_units else None,
            "experience": self.experience,
            "window": replay.write_window(folder, self.window, saved.window),
        }

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        return Champion(self.played, self.brain.under(usual_searcher(self.game)), [])

    def _jobs(self) -> list[Job]:
        """They do not depend on the number of workers."""
        recipe, game, (positions, _, length, longest, _) = self.recipe, self.game, self.experience
        width = len(self.brain.calibration.usual) or game.state_size
        wanted = min(GROWTH * positions, MOST_POSITIONS, MOST_NUMBERS / width)
        games = min(max(round(wanted / max(length, 1)), FIRST_GAMES), recipe.games)
        plies = min(max(LIMIT_FACTOR * longest, SHORTEST_LIMIT), recipe.max_plies, game.max_plies)
        exploration = min(recipe.td.random_moves / max(length, 1), MOST_EXPLORATION)
        fewest = SLOW_GAME_JOBS if game.is_interpreted else FEWEST_JOBS
        jobs = min(max(round(games * length / JOB_POSITIONS), fewest), games)
        even = [games * it // jobs for it in range(jobs + 1)]
        number, player = self.played + 1, MoveScoring(self.brain)
        seed, found = derive_seed(recipe.seed, "generation", number), []
        for first, end in pairwise(even if game.is_interpreted else shrinking_lots(games, jobs)):
            room = min((end - first) * plies, round(2 * (end - first) * (length or plies)) + plies)
            opening = recipe.opening_plies
            matchups = [
                Matchup.self_play(game, player, seed, opening, deal, max_plies=plies)
                for deal in range(first, end)
            ]
            found.append(Job(number, self.brain, exploration, room, matchups))
        return found

    def _with_games(self, shard: Shard, results: Results) -> Experience:
        old, ended = self.experience, results.plies[~results.cut_short.astype(bool)]
        returns = results.returns
        spread = math.sqrt(max(returns.var(), float(np.square(shard.rewards).sum()) / returns.size))
        return old._replace(
            positions=old.positions + len(shard.links),
            length=len(shard.links) / len(results),
            longest=max(old.longest, int(ended.max(initial=0))),
            spread=max(spread, 0.9 * old.spread),
        )

    def _fit(self, window: tuple[Shard, ...], experience: Experience) -> tuple[TdBrain, float, int]:
        """With the newest games' mean squared error, and how many positions it fitted."""
        brain = TdBrain(self.brain.calibration, self.latest.copied(), self.brain.bounds)
        random = np.random.default_rng(derive_seed(self.recipe.seed, "fitting", self.played + 1))
        replayed = random.integers(len(window), size=self.recipe.replay_ratio(self.game) - 1)
        shards, steps = [window[it] for it in (-1, *replayed)], self._steps(experience)
        errors = [fit(brain, self.game, shard, steps) for shard in shards]
        if not math.isfinite(sum(errors)):
            raise self._diverged("its errors are no longer numbers")
        if not all(np.abs(it).max(initial=0) < MAX_WEIGHT for it in brain.weights[1:]):
            raise self._diverged("its weights are no longer numbers")
        return brain, errors[0], sum(len(it.links) for it in shards)

    def _steps(self, experience: Experience) -> Steps:
        learning, (tables, inputs, *_) = self.recipe.td, self.brain.weights
        rate = learning.learning_rate / (bool(tables.size) + bool(inputs.size))
        table_rate, network_rate = (
            rate / math.sqrt(1 + experience.fitted / (learning.patience * max(it.size, 1)))
            for it in (tables, inputs)
        )
        input_rate = INPUT_RATE * network_rate / (experience.spread or 1) ** 2
        rates = table_rate, OUTPUT_RATE * network_rate, input_rate
        return Steps(learning.td_lambda, self.recipe.discount(self.game), *rates)


def usual_searcher(game: Game) -> str:
    """The engine looks ahead for one side or two opposed ones. Elsewhere it plays as it trained."""
    is_searched = (game.players == 1 or game.is_duel) and not game.hides_information
    return "engine" if is_searched else "none"


def _range(results: Results) -> tuple[float, float]:
    return results.returns.min(), results.returns.max()


def _first_brain(recipe: TdRecipe, game: Game) -> TdBrain:
    """It values every position alike. Its hidden units differ, or they would all learn the same."""
    units, random = recipe.td.hidden_units, np.random.default_rng(derive_seed(recipe.seed, "td"))
    calibration = calibrate(game, units > 0, recipe.td.ntuples)
    shapes = tensor_shapes(calibration, units, game).values()
    weights = Weights._make(np.zeros(it, np.float32) for it in shapes).copied()
    weights.inputs[:] = random.uniform(-INPUT_RANGE, INPUT_RANGE, weights.inputs.shape)
    weights.inputs[-game.players :] = weights.inputs[-1].copy()
    return TdBrain(calibration, weights, np.zeros(2, np.float32))
