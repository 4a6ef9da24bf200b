"""Expert iteration with scripts: the guided search plays, and its guide evolves to foresee it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, pairwise
from random import Random
from typing import Any, Self

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.results import Results
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.guide import GuideBrain
from plybreed.games.game import Game
from plybreed.games.sensors.survey import Reading
from plybreed.native import derive_seed
from plybreed.search.mcts.settings import GUIDED_GROWTH
from plybreed.support.cancellation import Cancellation, result_of
from plybreed.training import replay
from plybreed.training.choosing import PLAY_OFF_SHARE, ChoosingTrainer, Chosen
from plybreed.training.deadlines import Deadline
from plybreed.training.effort import random_plies
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import describe_games, shrinking_lots
from plybreed.training.guide.breeding import Fit, Prices, Syllabus, evolve
from plybreed.training.guide.lessons import Cost, Job, Lessons, costs_of_readings, play_games
from plybreed.training.guide.recipe import GuideRecipe
from plybreed.training.guide.rules import Condition, Rule, Weights, write_scripts
from plybreed.training.play_off import Contender, PlayOff
from plybreed.training.trainer import Record

REPLAY_SHARE = 0.8  # of the generations
PLY_WORK = 30  # in terms: to list the moves, make one, and see whether the game is over
CANDIDATES = 3, 8  # that playouts are tried with
JOBS_PER_WORKER = 4
OVERLAP_FROM = 10  # generations. By then the newest games add little, so breeding need not wait
BROODS = 4  # in a generation
PLAYOUT_PRICE = 2.5  # times the priors'. A playout gains less from foreseeing the search


@dataclass(frozen=True)
class GuideBreeder(ChoosingTrainer[GuideRecipe]):
    priors: Weights
    playouts: Weights
    window: tuple[Lessons, ...] = ()
    stored_costs: Mapping[Reading, Cost] | None = None
    """A resumed run goes on with the sensors that it began with."""

    @classmethod
    def start(cls, recipe: GuideRecipe, game: Game) -> Self:
        return cls(recipe, game, 0, {}, {})

    @classmethod
    def resume(
        cls, recipe: GuideRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        costs = {
            Reading(key, (*given,), side): Cost(*it) for (key, given, side), it in data["costs"]
        }
        priors, playouts = (
            {Rule((*factors,), test and Condition(*test)): it for (factors, test), it in data[name]}
            for name in ("priors", "playouts")
        )
        window = replay.read_window(folder, data["window"], Lessons)
        return cls(recipe, game, data["generations"], priors, playouts, window, costs)

    @property
    def costs(self) -> Mapping[Reading, Cost]:
        """Of all that a rule may read."""
        return self.stored_costs or costs_of_readings(self.game)

    @cached_property
    def best(self) -> GuideBrain:
        readings = [*self.costs] if self.played else []
        priors, playouts = (write_scripts(it, readings) for it in (self.priors, self.playouts))
        return GuideBrain(priors, ScriptBrain(playouts))

    def warm_up(self) -> None:
        costs_of_readings(self.game)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        number, learning = self.played + 1, self.recipe.guide
        overlaps = self.played >= OVERLAP_FROM
        breeding = arena.start_here(partial(self._bred, self.window)) if overlaps else None
        taught, results = zip(*arena.share(play_games, self._jobs(arena.workers)), strict=True)
        record = describe_games(Results.joined(results))
        blank = Lessons.blank(number, 0, self.game.max_moves, len(self.costs))
        newest = replay.joined([blank, *chain.from_iterable(taught)])
        window = replay.window_with(self.window, newest, REPLAY_SHARE, learning.replay_megabytes)
        if not (bred := result_of(breeding) if breeding else self._bred(window, Cancellation())):
            return self._advanced(window=window), record
        priors, playouts = bred
        after = self._advanced(priors=priors.weights, playouts=playouts.weights, window=window)
        return after, record | {
            "positions": priors.syllabus.positions,
            "even_loss": round(priors.syllabus.even_loss, 4),
            "priors_loss": round(priors.loss, 4),
            "playout_loss": round(playouts.loss, 4),
            "size": after.best.size(),
        }

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.played,
            "costs": [*self.costs.items()],
            "priors": [*self.priors.items()],
            "playouts": [*self.playouts.items()],
            "window": replay.write_window(folder, self.window, saved.window),
        }

    def _choose(self, play_off: PlayOff, deadline: Deadline, games: float) -> Chosen:
        """Whether better playouts repay their time is for games to tell."""
        plain = Contender(self.best.kind, self.best, self.played)
        if not (others := guided_playouts(plain)):
            return Chosen(plain, plain.name, "since no rule paid its way in playouts")
        winner = play_off.winner([plain, *others], deadline.part(PLAY_OFF_SHARE), games)
        return Chosen(winner, plain.name)

    def _bred(
        self, window: Sequence[Lessons], cancellation: Cancellation
    ) -> tuple[Fit, Fit] | None:
        """The priors and the playouts, unless there is nothing to learn from."""
        learning, costs = self.recipe.guide, self.costs.values()
        syllabus = Syllabus(replay.joined(window), self.costs)
        if not (syllabus.positions and costs):
            return None
        random = Random(derive_seed(self.recipe.seed, "breeding", self.played + 1))
        moves = float(syllabus.counts.sum()) / syllabus.positions
        between_nodes = (1 + GUIDED_GROWTH) * PLY_WORK * random_plies(self.game) / 2
        other_work = PLY_WORK + between_nodes / moves
        priors, playouts = Fit(syllabus, self.priors), Fit(syllabus, self.playouts)
        for _ in range(BROODS):
            cancellation.check()
            time = learning.time_price * max(syllabus.even_loss - priors.loss, 0)
            prices = Prices(learning.prior_rules, time, other_work, [it.of_all for it in costs])
            priors = evolve(priors, prices, random)
            time *= PLAYOUT_PRICE
            prices = Prices(learning.playout_rules, time, PLY_WORK, [it.of_few for it in costs])
            playouts = evolve(playouts, prices, random)
        return priors, playouts

    def _jobs(self, workers: int) -> list[Job]:
        how = self.played + 1, self.best, self.recipe.limits(self.game), [*self.costs]
        [games] = self.recipe.self_play(self.game, self.played + 1, 1)
        lots = shrinking_lots(len(games), JOBS_PER_WORKER * workers)
        return [Job(*how, games[first:end]) for first, end in pairwise(lots)]


def guided_playouts(plain: Contender) -> list[Contender]:
    """If it is a guide with rules for playouts: the same, with those in use."""
    name, brain, generation = plain.name, plain.brain, plain.generation
    if not isinstance(brain, GuideBrain) or not any(brain.playouts.scripts[:2]):
        return []
    return [
        Contender(f"{name} with candidates={it}", brain.under(f"mcts,candidates={it}"), generation)
        for it in CANDIDATES
    ]
