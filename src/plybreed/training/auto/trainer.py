"""Sharing a run among methods, with most of it for the one that is winning.

A generation is one method's. A few times in a run the methods play a trial, which sets their
shares. Effort is counted in seconds, or in generations if the run has no time limit.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from plybreed.arena.events.matches import summarise
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.progress import Progress
from plybreed.arena.play.results import Results
from plybreed.brains.brain import Brain
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.games.game import Game
from plybreed.native import derive_seed, working_time
from plybreed.players.storage import read_player
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.support.errors import InputError
from plybreed.training.alphazero.trainer import AlphaZero
from plybreed.training.auto import contenders
from plybreed.training.auto.contenders import MCTS, contender
from plybreed.training.auto.methods import (
    CFR,
    GUIDE,
    METHODS,
    NETWORK,
    POLICY,
    SHARED_NTUPLES,
    TABLES,
    TD,
    TD_NTUPLES,
    method_of,
)
from plybreed.training.auto.race import Race, racers
from plybreed.training.auto.recipe import AutoRecipe
from plybreed.training.cfr.trainer import Cfr
from plybreed.training.choosing import PLAY_OFF_SHARE, WON, ChoosingTrainer, Chosen
from plybreed.training.deadlines import Deadline, fewest_games, play_until
from plybreed.training.effort import (
    LUCK_FACTOR,
    Effort,
)
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.guide.trainer import GuideBreeder, guided_playouts
from plybreed.training.meetings import edge, meeting, superiority
from plybreed.training.play_off import Contender, PlayOff
from plybreed.training.policy.trainer import League
from plybreed.training.self_play.td.recipe import obstacle_in
from plybreed.training.self_play.td.trainer import Td
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.trainer import Record, TrainingFailedError

# Shares of the run. Between the first trial and the last, they come as the effort doubles.
FIRST_TRIAL, LAST_TRIAL = 0.25, 0.7
EARLY_TRIAL = 0.08  # the first, where all the methods are quick to learn, and to play
TRIAL_SHARE, TRIAL_GAMES, UNTIMED_TRIAL_GAMES = 0.025, 40, 16
QUICK_TRIAL_GAMES = 400  # between two brains that need no search
FIRST_FIT = {NETWORK: 2}  # the generation in which a method first fits, if not the first
LONGEST_GENERATION, FIRST_GENERATION = 0.03, 1 / 16  # shares of the run, and of the recipe's games

LEARNERS: Mapping[str, type[GradientTrainer[Any]]] = {
    NETWORK: AlphaZero,
    TABLES: SelfPlay,
    SHARED_NTUPLES: SelfPlay,
    TD: Td,
    TD_NTUPLES: Td,
    CFR: Cfr,
    POLICY: League,
    GUIDE: GuideBreeder,
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Auto(ChoosingTrainer[AutoRecipe]):
    learners: Mapping[str, GradientTrainer[Any]]
    race: Race
    earlier: tuple[Contender, ...]
    """The player that the run started from, and its last champion."""
    affordable: Mapping[str, float] = field(default_factory=dict)
    """By method: the games that would fill its longest generation, at the pace of its last."""

    @classmethod
    def start(cls, recipe: AutoRecipe, game: Game) -> Self:
        methods = sorted(recipe.methods_to_try(game), key=METHODS.index)
        if start := recipe.for_learning(game).start(game):
            methods = [method_of(start.brain) or (TABLES if TABLES in methods else methods[0])]
        learners = {name: _new_learner(name, recipe, game) for name in methods}
        return cls(recipe, game, 0, learners, Race(), tuple(_earlier(recipe, game, None)))

    @classmethod
    def resume(
        cls, recipe: AutoRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        learners = {}
        for name, stored in data["learners"].items():
            own = recipe.for_learning(game).for_method(name, game)
            learners[name] = LEARNERS[name].resume(own, game, stored, RunFolder(folder.path / name))
        earlier = tuple(_earlier(recipe, game, folder))
        return cls(recipe, game, data["generations"], learners, Race.read(data["race"]), earlier)

    @property
    def best(self) -> Brain:
        return self.learners[self._ranking()[0]].best

    @property
    def has_learned(self) -> bool:
        return not self._waiting()

    @property
    def is_finished(self) -> bool:
        return all(it.is_finished for it in self.learners.values())

    def prepared(self, folder: RunFolder, progress: Progress) -> Self:
        """A method that was to be the only one, and falls short, is joined by td."""
        learners = {name: it.prepared(folder, progress) for name, it in self.learners.items()}
        is_settled = self.played or self.recipe.names_its_methods
        falls_short = [it.falls_short for it in learners.values()] == [True]
        if falls_short and not is_settled and not obstacle_in(self.game):
            learners = {TD: _new_learner(TD, self.recipe, self.game), **learners}
        return replace(self, learners=learners)

    def warm_up(self) -> None:
        for learner in self.learners.values():
            learner.warm_up()

    def step(self, arena: Arena) -> tuple[Self, Record]:
        race, started = self._after_any_trial(arena), working_time()
        name = self._due(race)
        learner, games, before = (
            self.learners[name],
            self._games_for(name, arena),
            arena.games_played,
        )
        try:
            learner, details = learner.with_games(games).step(arena)
        except TrainingFailedError as error:
            if not (others := {key: it for key, it in self.learners.items() if key != name}):
                raise
            log.warning("Note: %s is dropped. %s", name, error)
            return replace(self, learners=others).step(arena)
        seconds = working_time() - started
        effort = seconds if self.recipe.minutes else 1
        race = race.after_effort(name, effort, self.learners)
        longest = LONGEST_GENERATION * self.recipe.seconds
        after = self._advanced(
            learners={
                **self.learners,
                name: learner.with_games(self.learners[name].usual_games),
            },
            race=race._replace(
                seconds=race.seconds + seconds, plies=details.get("plies", race.plies)
            ),
            affordable={**self.affordable, name: (arena.games_played - before) * longest / seconds},
        )
        shares = {NETWORK: 0.0} if TABLES in self.learners else {}
        shares |= {key: it for key, it in race.shares(self.learners).items() if key != TABLES}
        return after, details | {f"{key}_share": round(it, 3) for key, it in shares.items()}

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        learners = {}
        for name, learner in self.learners.items():
            (path := folder.path / name).mkdir(exist_ok=True)
            before = saved.learners.get(name) or _new_learner(name, self.recipe, self.game)
            learners[name] = learner.dump(RunFolder(path), before)
        return {"generations": self.played, "learners": learners, "race": self.race.stored()}

    def _choose(self, play_off: PlayOff, deadline: Deadline, games: float) -> Chosen:
        """Among all that it knows, whether trained or not."""
        if safe := [name for name, it in self.learners.items() if it.is_safe]:
            winner, reason = self._latest(safe[0]), "whose strategy is all but an equilibrium"
        elif len(entrants := self._contenders()) == 1:
            winner, reason = entrants[0], "since no other player can enter a play-off"
        else:
            winner, reason = play_off.winner(entrants, deadline.part(PLAY_OFF_SHARE), games), WON
        others = guided_playouts(winner) if winner.name == GUIDE else []
        if winner.name == MCTS:
            others = [*contenders.other_tree_searches(self.game)]
        if others:
            winner = play_off.winner([winner, *others], deadline.part(0.5), games / 2)
        learner = self.learners.get(winner.name)
        known = learner.as_champion().exploitability if learner else None
        return Chosen(winner, contenders.method_behind(winner), reason, known)

    @property
    def _plies(self) -> float:
        return self.race.plies or super()._plies

    def _contenders(self) -> list[Contender]:
        """The favourite first. Under tree search, a policy leaves an NNUE no chance."""
        trained = [self._latest(name) for name in self._ranking()]
        has_policy = NETWORK in self.learners and TD not in self.learners
        if trained[0].name not in ((NETWORK, TABLES) if has_policy else (NETWORK,)):
            trained += contenders.other_searches(trained[0], self.game)
        distinct: dict[tuple[str, str], Contender] = {}
        for each in (*trained, *contenders.untrained(self.game), *self.earlier):
            distinct.setdefault((each.brain.identity(), each.brain.searcher), each)
        return list(distinct.values())

    def _latest(self, name: str) -> Contender:
        return contender(name, self.learners[name].best, self.game, self.played)

    def _ranking(self) -> list[str]:
        shares = self.race.shares(self.learners)
        present = sorted(shares, key=lambda name: -round(shares[name], 9))
        return [name for name in present if self.learners[name].generations] or present

    def _waiting(self) -> list[str]:
        """The methods that have learned nothing yet, with the least played first."""
        played = {name: it.generations for name, it in self.learners.items()}
        return sorted(
            (it for it in played if played[it] < FIRST_FIT.get(it, 1)), key=played.__getitem__
        )

    def _due(self, race: Race) -> str:
        unfinished = [name for name, it in self.learners.items() if not it.is_finished]
        return next(iter(self._waiting()), race.furthest_behind(unfinished))

    def _games_for(self, name: str, arena: Arena) -> int:
        """A slow game or a busy machine gets smaller generations. The first finds the pace."""
        usual = self.learners[name].usual_games
        if not self.recipe.minutes:
            return usual
        affordable = self.affordable.get(name, FIRST_GENERATION * usual)
        return min(max(round(affordable), arena.workers), usual)

    def _after_any_trial(self, arena: Arena) -> Race:
        recipe, race = self.recipe, self.race
        if recipe.minutes:
            spent, last, whole = race.seconds, race.trial_seconds, recipe.seconds
        else:
            spent, last, whole = self.played, race.trial_generation, recipe.generations or 0
        first = FIRST_TRIAL if {NETWORK, TABLES} & self.learners.keys() else EARLY_TRIAL
        is_due = max(first * whole, 2 * last) <= spent <= LAST_TRIAL * whole
        if not is_due or len(racers(self.learners)) < 2 or self._waiting():
            return race
        started, scores = working_time(), {}
        is_last = bool(recipe.minutes) and 2 * spent > LAST_TRIAL * whole
        *challengers, holder = racers(self.learners)
        for name in reversed(challengers):
            deadline = Deadline.after(TRIAL_SHARE * recipe.seconds / len(challengers))
            results = self._trial(arena, name, holder, deadline)
            scores[name] = (
                superiority(summarise(name, holder, results, 0)) if is_last else edge(results)
            )
            holder = name if scores[name] > 0.5 else holder
        arena.progress.begin(f"Generation {self.played + 1:,}")
        seconds = race.seconds + working_time() - started
        return Race(scores, {}, seconds, self.played, race.seconds, race.plies, is_last)

    def _trial(self, arena: Arena, challenger: str, holder: str, deadline: Deadline) -> Results:
        effort, games = Effort(self.game), UNTIMED_TRIAL_GAMES
        if self.recipe.minutes:
            effort = self._effort(arena, TRIAL_GAMES, deadline.seconds_left)
            games = max(LUCK_FACTOR * TRIAL_GAMES, fewest_games(arena))
        brains = [self._latest(name).brain for name in (challenger, holder)]
        players: list[Strategy] = [MoveScoring(it) for it in brains if isinstance(it, TdBrain)]
        if len(players) == len(brains):
            games = QUICK_TRIAL_GAMES
        else:
            players = list(map(effort.player, brains))
        seed = derive_seed(self.recipe.seed, "auto", self.played)
        arena.progress.begin(f"A trial of {challenger} against {holder}")
        trial = meeting(self.game, players[0], players[1], games, seed, self.game.opening_plies)
        return play_until(deadline, arena, trial)


def _new_learner(name: str, recipe: AutoRecipe, game: Game) -> GradientTrainer[Any]:
    return LEARNERS[name].start(recipe.for_learning(game).for_method(name, game), game)


def _earlier(recipe: AutoRecipe, game: Game, folder: RunFolder | None) -> Iterator[Contender]:
    """More training may well lose to them. A file that has since gone stays out."""
    with suppress(InputError):
        if folder and (result := folder.result()).get("method") in METHODS:
            brain = read_player(folder.path, game).brain
            yield contender("the last champion", brain, game, result["champion_generation"])
    with suppress(InputError):
        if start := recipe.start(game):
            yield contender("the starting player", start.brain, game)
