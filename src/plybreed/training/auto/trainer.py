"""Sharing a run among methods, with most of it for the one that is winning.

A generation is one of either method's. Twice in a run the two play a match, which sets their
shares. Effort is counted in seconds, or in generations if the run has no time limit.
"""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from plybreed.arena.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.built_in import built_in_brain
from plybreed.search.limits import Limits
from plybreed.search.mcts.settings import settle
from plybreed.training.alphazero.trainer import HOW_TO_INSTALL, AlphaZero, has_pytorch
from plybreed.training.auto.play_off import Contender, Referee
from plybreed.training.auto.recipe import AutoRecipe
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.trainer import Champion, Choice, Record, Trainer, TrainingFailedError

NETWORK, TABLES = "alphazero", "self-play"
FIRST_TRIAL, LAST_TRIAL = 0.3, 0.8  # shares of the run. Between them, trials come as effort doubles
HEAD_START = 0.2  # added to the network's score to give its share, since it is the slower to learn
LEAST_SHARE = 0.05
TO_OUST, FOR_MCTS_TO_OUST = 0.9, 0.75  # the likelihood of superiority that a challenger must show
MCTS = Contender("mcts", "mcts", PlayoutBrain())

log = logging.getLogger(__name__)


class Race(NamedTuple):
    network_score: float = 0.5
    """Against the tables, in the latest trial."""
    lead: float = 0.0
    """How much more effort the network has had than its share."""
    seconds: float = 0.0
    trial_generation: int = 0
    trial_seconds: float = 0.0

    @property
    def network_share(self) -> float:
        return min(max(self.network_score + HEAD_START, LEAST_SHARE), 1 - LEAST_SHARE)


@dataclass(frozen=True)
class Auto(GradientTrainer[AutoRecipe]):
    learners: Mapping[str, Trainer[Any]]
    race: Race

    @classmethod
    def start(cls, recipe: AutoRecipe, game: Game) -> Self:
        methods = recipe.methods or [NETWORK] * has_pytorch() + [TABLES]
        if start := recipe.start(game):
            methods = [NETWORK if isinstance(start.brain, ResNetBrain) else TABLES]
        parts = {name: _part(name, recipe, game) for name in methods}
        learners = {name: kind.start(own, game) for name, (kind, own) in parts.items()}
        return cls(recipe, game, 0, learners, Race())

    @classmethod
    def resume(
        cls, recipe: AutoRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        learners = {}
        for name, stored in data["learners"].items():
            kind, own = _part(name, recipe, game)
            learners[name] = kind.resume(own, game, stored, RunFolder(folder.path / name))
        return cls(recipe, game, data["generations"], learners, Race(*data["race"]))

    @property
    def best(self) -> Brain:
        return self.learners[self._ranking()[0]].best

    def warm_up(self) -> None:
        for learner in self.learners.values():
            learner.warm_up()
        if not (self.recipe.methods or self.recipe.start_from or has_pytorch()):
            log.warning(
                "Note: without PyTorch, alphazero is not tried. Its network learns what tables "
                "cannot, and is far stronger in games such as Hex. %s",
                HOW_TO_INSTALL,
            )

    def step(self, arena: Arena) -> tuple[Self, Record]:
        if not self.played:
            arena.warm_up(
                *(self.recipe.player(it.best, self.game) for it in self.learners.values())
            )
        race, started = self._after_any_trial(arena), time.perf_counter()
        due = NETWORK if race.lead <= 0 else TABLES
        name = due if due in self.learners else next(iter(self.learners))
        try:
            learner, details = self.learners[name].step(arena)
        except TrainingFailedError as error:
            if not (others := {key: it for key, it in self.learners.items() if key != name}):
                raise
            log.warning("Note: %s is dropped. %s", name, error)
            return replace(self, learners=others).step(arena)
        seconds = time.perf_counter() - started
        effort = seconds if self.recipe.minutes else 1
        lead = race.lead + effort * ((name == NETWORK) - race.network_share)
        race = race._replace(lead=lead, seconds=race.seconds + seconds)
        after = self._advanced(learners={**self.learners, name: learner}, race=race)
        share = race.network_share if len(self.learners) > 1 else float(name == NETWORK)
        return after, details | {"alphazero_share": round(share, 3)}

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        learners = {}
        for name, learner in self.learners.items():
            (path := folder.path / name).mkdir(exist_ok=True)
            learners[name] = learner.dump(RunFolder(path), saved.learners[name])
        return {"generations": self.played, "learners": learners, "race": self.race}

    def champion(self, arena: Arena) -> Champion:
        """The favourite holds the title until it is clearly beaten, as short matches mislead."""
        referee, matches = self._referee(arena, "play-off"), []
        holder, *challengers = self._contenders()
        for challenger in [*challengers, *self._tunings()]:
            if challenger in challengers or holder.method == MCTS.method:
                matches.append((challenger.name, holder.name, referee.match(challenger, holder)))
                needed = FOR_MCTS_TO_OUST if challenger is MCTS else TO_OUST
                holder = challenger if matches[-1][-1].superiority > needed else holder
        retest = {}
        for name in dict.fromkeys([MCTS.name, *self.recipe.measure.opponents]):
            if name != holder.name:
                opponent = Contender(name, name, built_in_brain(name, self.game))
                champion = holder._replace(name="the champion")
                retest[name] = referee.match(champion, opponent, self.recipe.measure.retest_games)
        choice = Choice(holder.method, holder.name, matches, referee.move_seconds, retest)
        return Champion(self.played, holder.brain, [], choice)

    def _ranking(self) -> list[str]:
        order = (NETWORK, TABLES) if self.race.network_share >= 0.5 else (TABLES, NETWORK)
        present = [name for name in order if name in self.learners]
        return [name for name in present if self.learners[name].generations] or present

    def _contenders(self) -> Iterator[Contender]:
        """A network leaves the tables no chance under tree search."""
        for name in (ranking := self._ranking()):
            yield self._usual_contender(name)
        if ranking == [TABLES]:
            brain = self.learners[TABLES].best.under("mcts,playouts=0.5")
            yield Contender("self-play under tree search", TABLES, brain)
        yield MCTS

    def _usual_contender(self, name: str) -> Contender:
        brain = self.learners[name].best
        return Contender(name, name, brain if name == NETWORK else brain.under("engine"))

    def _tunings(self) -> Iterator[Contender]:
        """Plain tree search, with RAVE or MAST switched the other way."""
        usual = settle(self.game, MCTS.brain.offers, Limits())
        for switch, is_on in (("rave", usual.rave), ("mast", usual.mast)):
            name = f"mcts,{switch}={not is_on}".lower()
            yield Contender(name, MCTS.method, MCTS.brain.under(name))

    def _after_any_trial(self, arena: Arena) -> Race:
        recipe, race = self.recipe, self.race
        if recipe.minutes:
            spent, last, whole = race.seconds, race.trial_seconds, 60 * recipe.minutes
        else:
            spent, last, whole = self.played, race.trial_generation, recipe.generations or 0
        is_due = max(FIRST_TRIAL * whole, 2 * last) <= spent <= LAST_TRIAL * whole
        if not is_due or len(self._ranking()) < 2 or not self.played:
            return race
        network, tables = map(self._usual_contender, (NETWORK, TABLES))
        trial = self._referee(arena, self.played).match(network, tables)
        return Race(trial.score, 0.0, race.seconds + trial.seconds, self.played, race.seconds)

    def _referee(self, arena: Arena, occasion: int | str) -> Referee:
        return Referee(arena, derive_seed(self.recipe.seed, "auto", occasion), self.recipe.minutes)


def _part(name: str, recipe: AutoRecipe, game: Game) -> tuple[type[Trainer[Any]], Any]:
    return (AlphaZero, recipe.for_alphazero(game)) if name == NETWORK else (SelfPlay, recipe)
