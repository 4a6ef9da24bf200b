"""Sharing a run among methods, with most of it for the one that is winning.

A generation is one method's. A few times in a run the methods play a trial, which sets their
shares. Effort is counted in seconds, or in generations if the run has no time limit.
"""

import logging
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.progress import Progress
from plybreed.arena.play.rotations import rotation_length
from plybreed.brains.brain import Brain
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.games.game import Game
from plybreed.native import derive_seed, working_time
from plybreed.players.built_in import built_in_brain
from plybreed.players.storage import read_player
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.support.errors import InputError
from plybreed.training.alphazero.recipe import has_pytorch
from plybreed.training.alphazero.trainer import HOW_TO_INSTALL, AlphaZero
from plybreed.training.auto import contenders
from plybreed.training.auto.contenders import MCTS, Contender, Effort, contender
from plybreed.training.auto.methods import (
    CFR,
    METHODS,
    NETWORK,
    POLICY,
    TABLES,
    TD,
    method_of,
    methods_for,
)
from plybreed.training.auto.play_off import PlayOff
from plybreed.training.auto.race import Race
from plybreed.training.auto.recipe import AutoRecipe
from plybreed.training.cfr.trainer import Cfr
from plybreed.training.deadlines import Deadline, fewest_games, play_until, retest
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.meetings import edge, has_rivals, meeting
from plybreed.training.policy.trainer import League
from plybreed.training.self_play.td.recipe import obstacle_in
from plybreed.training.self_play.td.trainer import Td
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.trainer import Champion, ChosenMethod, Record, TrainingFailedError

# Shares of the run. Between the first trial and the last, they come as the effort doubles.
FIRST_TRIAL, LAST_TRIAL = 0.25, 0.7
EARLY_TRIAL = 0.08  # the first, where all the methods are quick to learn, and to play
TRIAL_SHARE, TRIAL_GAMES, UNTIMED_TRIAL_GAMES = 0.025, 40, 16
QUICK_TRIAL_GAMES = 400  # between two brains that need no search
FIRST_LESSON = {NETWORK: 2}  # the generation in which a method first fits, if not the first
LONGEST_GENERATION, FIRST_GENERATION = 0.03, 1 / 16  # shares of the run, and of the recipe's games

# The play-off with its retest takes the first share of a run, and the second if moves need it.
USUAL_ENDING, LONGEST_ENDING, ENDING_GAMES = 0.15, 0.25, 120
PLAY_OFF_SHARE = 0.7  # of that time
UNTIMED_GAMES_PER_GENERATION, MOST_UNTIMED_GAMES = 6, 600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Auto(GradientTrainer[AutoRecipe]):
    learners: Mapping[str, GradientTrainer[Any]]
    race: Race
    earlier: tuple[Contender, ...]
    """The player that the run started from, and its last champion."""
    affordable: Mapping[str, float] = field(default_factory=dict)
    """By method: the games that would fill its longest generation, at the pace of its last."""

    @classmethod
    def start(cls, recipe: AutoRecipe, game: Game) -> Self:
        methods = sorted(recipe.methods_to_try(game), key=METHODS.index)
        if POLICY not in methods and (start := recipe.for_learning(game).start(game)):
            methods = [method_of(start.brain) or TABLES]
        learners = {name: _new_learner(name, recipe, game) for name in methods}
        return cls(recipe, game, 0, learners, Race(), tuple(_earlier(recipe, game, None)))

    @classmethod
    def resume(
        cls, recipe: AutoRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        learners = {}
        for name, stored in data["learners"].items():
            kind, own = _part(name, recipe, game)
            learners[name] = kind.resume(own, game, stored, RunFolder(folder.path / name))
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
        """A tree may prove far larger than it seemed, and then CFR alone will not do."""
        learners = {name: it.prepared(folder, progress) for name, it in self.learners.items()}
        cfr, is_settled = learners.get(CFR), self.played or self.recipe.names_its_methods
        is_alone = isinstance(cfr, Cfr) and cfr.is_sampling and len(learners) == 1
        if is_alone and not is_settled and not obstacle_in(self.game):
            learners = {TD: _new_learner(TD, self.recipe, self.game), **learners}
        return replace(self, learners=learners)

    def warm_up(self) -> None:
        for learner in self.learners.values():
            learner.warm_up()
        if not (self.recipe.names_its_methods or has_pytorch()) and NETWORK in methods_for(
            self.game
        ):
            log.warning(
                "Note: without PyTorch, alphazero is not tried. Its network learns what tables "
                "cannot, and is far stronger in games such as Hex. %s",
                HOW_TO_INSTALL,
            )

    def step(self, arena: Arena) -> tuple[Self, Record]:
        race, started = self._after_any_trial(arena), working_time()
        name = self._due(race)
        learner, games, before = (
            self.learners[name],
            self._games_for(name, arena),
            arena.games_played,
        )
        try:
            learner, details = _with_games(learner, games).step(arena)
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
                name: _with_games(learner, _usual_games(self.learners[name])),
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

    def ending_seconds(self, arena: Arena, whole: float) -> float:
        moves = ENDING_GAMES * self._moves_in_a_game / arena.workers
        wanted = max(USUAL_ENDING * whole, moves * contenders.SHORTEST_MOVE)
        return min(wanted, LONGEST_ENDING * whole, 2 * moves * contenders.LONGEST_MOVE)

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        """The winner of a play-off among all that it knows, whether trained or not."""
        effort = Effort(self.game)
        games: float = min(UNTIMED_GAMES_PER_GENERATION * self.played, MOST_UNTIMED_GAMES)
        if self.recipe.minutes:
            deadline = min(
                deadline, Deadline.after(self.ending_seconds(arena, self.recipe.seconds))
            )
            effort, games = self._effort(arena, ENDING_GAMES, deadline.seconds_left), math.inf
        play_off = PlayOff(arena, effort, derive_seed(self.recipe.seed, "auto", "play-off"))
        arena.progress.begin("The play-off")
        cfr = self.learners.get(CFR)
        if isinstance(cfr, Cfr) and cfr.is_safe:  # a play-off could prefer another only by luck
            winner, reason = self._latest(CFR), "whose strategy is all but an equilibrium"
        elif len(entrants := self._contenders()) == 1:
            winner, reason = entrants[0], "since no other player can enter a play-off"
        else:
            winner = play_off.winner(entrants, deadline.part(PLAY_OFF_SHARE), games)
            reason = "which won the play-off"
        if winner.name == MCTS:
            searches = [winner, *contenders.other_tree_searches(self.game)]
            winner = play_off.winner(searches, deadline.part(0.5), games / 2)
        retests = self._retest(arena, winner, effort, deadline, games / 2)
        choice = ChosenMethod(
            winner.method,
            winner.name,
            winner.is_trained,
            play_off.meetings,
            effort.move_seconds,
            retests,
            1 / rotation_length(self.game.teams)
            if has_rivals(self.game) and not self.game.cannot_guess
            else None,
            reason,
        )
        known = cfr.exploitability if isinstance(cfr, Cfr) and winner.name == CFR else None
        return Champion(winner.generation, winner.brain, [], choice, known)

    def _retest(
        self, arena: Arena, champion: Contender, effort: Effort, deadline: Deadline, games: float
    ) -> dict[str, MatchResult]:
        measure, matchups = self.recipe.measure, {}
        count = 2 * int(min(measure.retest_games, max(games, UNTIMED_TRIAL_GAMES)) / 2)
        for name in dict.fromkeys([MCTS] * (not self.game.cannot_guess) + measure.opponents):
            if name != champion.name:
                ours, theirs = map(effort.player, (champion.brain, built_in_brain(name, self.game)))
                seed = derive_seed(self.recipe.seed, "auto", "retest", name)
                matchups[name] = meeting(
                    self.game, ours, theirs, count, seed, self.game.opening_plies
                )
        return retest(deadline, arena, matchups)

    def _contenders(self) -> list[Contender]:
        """The favourite first. A policy leaves the others no chance under tree search."""
        trained = [self._latest(name) for name in self._ranking()]
        if trained[0].name != NETWORK and list(self.learners) != [NETWORK, TABLES]:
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
            (it for it in played if played[it] < FIRST_LESSON.get(it, 1)), key=played.__getitem__
        )

    def _due(self, race: Race) -> str:
        unfinished = [name for name, it in self.learners.items() if not it.is_finished]
        return next(iter(self._waiting()), race.furthest_behind(unfinished))

    def _games_for(self, name: str, arena: Arena) -> int:
        """A slow game or a busy machine gets smaller generations. The first finds the pace."""
        usual = _usual_games(self.learners[name])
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
        if not is_due or len(self.learners) < 2 or self._waiting():
            return race
        started, scores = working_time(), {}
        *challengers, holder = self.learners
        for name in reversed(challengers):
            deadline = Deadline.after(TRIAL_SHARE * recipe.seconds / len(challengers))
            scores[name] = self._trial(arena, name, holder, deadline)
            holder = name if scores[name] > 0.5 else holder
        arena.progress.begin(f"Generation {self.played + 1:,}")
        seconds = race.seconds + working_time() - started
        return Race(scores, {}, seconds, self.played, race.seconds, race.plies)

    def _trial(self, arena: Arena, challenger: str, holder: str, deadline: Deadline) -> float:
        """The challenger's score."""
        effort, games = Effort(self.game), UNTIMED_TRIAL_GAMES
        if self.recipe.minutes:
            effort = self._effort(arena, TRIAL_GAMES, deadline.seconds_left)
            games = max(contenders.LUCK_FACTOR * TRIAL_GAMES, fewest_games(arena))
        brains = [self._latest(name).brain for name in (challenger, holder)]
        players: list[Strategy] = [MoveScoring(it) for it in brains if isinstance(it, TdBrain)]
        if len(players) == len(brains):
            games = QUICK_TRIAL_GAMES
        else:
            players = list(map(effort.player, brains))
        seed = derive_seed(self.recipe.seed, "auto", self.played)
        arena.progress.begin(f"A trial of {challenger} against {holder}")
        trial = meeting(self.game, players[0], players[1], games, seed, self.game.opening_plies)
        return edge(play_until(deadline, arena, trial))

    def _effort(self, arena: Arena, games: int, seconds: float) -> Effort:
        return Effort.fitting(self.game, games * self._moves_in_a_game, seconds * arena.workers)

    @property
    def _moves_in_a_game(self) -> float:
        plies = self.race.plies or contenders.random_plies(self.game)
        return max(plies * contenders.share_of_choices(self.game), 1)


def _part(name: str, recipe: AutoRecipe, game: Game) -> tuple[type[GradientTrainer[Any]], Any]:
    own = recipe.for_learning(game)
    if name == NETWORK:
        return AlphaZero, own.for_alphazero(game)
    if name == CFR:
        return Cfr, own.for_cfr()
    if name == POLICY:
        return League, own.for_policy()
    return (SelfPlay, own) if name == TABLES else (Td, own.for_td(name, game))


def _new_learner(name: str, recipe: AutoRecipe, game: Game) -> GradientTrainer[Any]:
    kind, own = _part(name, recipe, game)
    return kind.start(own, game)


def _usual_games(learner: GradientTrainer[Any]) -> int:
    """In a generation. CFR plays none."""
    return 0 if isinstance(learner, Cfr) else int(learner.recipe.games)


def _with_games(learner: GradientTrainer[Any], games: int) -> GradientTrainer[Any]:
    if games == _usual_games(learner):
        return learner
    return replace(learner, recipe=learner.recipe.model_copy(update={"games": games}))


def _earlier(recipe: AutoRecipe, game: Game, folder: RunFolder | None) -> Iterator[Contender]:
    """More training may well lose to them. A file that has since gone stays out."""
    with suppress(InputError):
        if folder and (result := folder.result()).get("method") in METHODS:
            brain = read_player(folder.path, game).brain
            yield contender("the last champion", brain, game, result["champion_generation"])
    with suppress(InputError):
        if start := recipe.start(game):
            yield contender("the starting player", start.brain, game)
