"""Sharing a run among methods, with most of it for the one that is winning.

A generation is one of either method's. Twice in a run the two play a match, which sets their
shares. Effort is counted in seconds, or in generations if the run has no time limit.
"""

import logging
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.brains.brain import Brain
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.games.game import Game
from plybreed.native import derive_seed, working_time
from plybreed.players.built_in import built_in_brain
from plybreed.players.storage import read_player
from plybreed.support.errors import InputError
from plybreed.training.alphazero.trainer import HOW_TO_INSTALL, AlphaZero, has_pytorch
from plybreed.training.auto import contenders
from plybreed.training.auto.contenders import MCTS, NETWORK, TABLES, Contender, Effort, contender
from plybreed.training.auto.play_off import PlayOff
from plybreed.training.auto.recipe import AutoRecipe
from plybreed.training.deadlines import Deadline, fewest_games, play_until, retest
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.trainer import Champion, Choice, Record, TrainingFailedError

FIRST_TRIAL, LAST_TRIAL = (
    0.25,
    0.7,
)  # shares of the run. Between them, trials come as effort doubles
TRIAL_SHARE, TRIAL_GAMES, UNTIMED_TRIAL_GAMES = 0.025, 40, 16
HEAD_START = 0.2  # added to the network's score to give its share, since it is the slower to learn
LEAST_SHARE = 0.05
FIRST_LESSON = {NETWORK: 2, TABLES: 1}  # the generation in which each method first fits
LONGEST_GENERATION, FIRST_GENERATION = 0.03, 1 / 16  # shares of the run, and of the recipe's games

# The play-off with its retest takes the first share of a run, and the second if moves need it.
USUAL_ENDING, LONGEST_ENDING, ENDING_GAMES = 0.15, 0.25, 120
PLAY_OFF_SHARE = 0.7  # of that time
UNTIMED_GAMES_PER_GENERATION, MOST_UNTIMED_GAMES = 6, 600

log = logging.getLogger(__name__)


class Race(NamedTuple):
    network_score: float = 0.5
    """Against the tables, in the latest trial."""
    lead: float = 0.0
    """How much more effort the network has had than its share."""
    seconds: float = 0.0
    trial_generation: int = 0
    trial_seconds: float = 0.0
    plies: float = 0.0
    """Of the latest training games, on average."""

    @property
    def network_share(self) -> float:
        return min(max(self.network_score + HEAD_START, LEAST_SHARE), 1 - LEAST_SHARE)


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
        methods = recipe.methods or [NETWORK] * has_pytorch() + [TABLES]
        if start := recipe.for_learning(game).start(game):
            methods = [NETWORK if isinstance(start.brain, ResNetBrain) else TABLES]
        parts = {name: _part(name, recipe, game) for name in methods}
        learners = {name: kind.start(own, game) for name, (kind, own) in parts.items()}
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
        return cls(recipe, game, data["generations"], learners, Race(*data["race"]), earlier)

    @property
    def best(self) -> Brain:
        return self.learners[self._ranking()[0]].best

    @property
    def has_learned(self) -> bool:
        return not self._waiting()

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
        race, started = self._after_any_trial(arena), working_time()
        name = self._due(race)
        learner, games = self.learners[name], self._games_for(name, arena)
        try:
            learner, details = _with_games(learner, games).step(arena)
        except TrainingFailedError as error:
            if not (others := {key: it for key, it in self.learners.items() if key != name}):
                raise
            log.warning("Note: %s is dropped. %s", name, error)
            return replace(self, learners=others).step(arena)
        seconds = working_time() - started
        effort = seconds if self.recipe.minutes else 1
        lead = race.lead + effort * ((name == NETWORK) - race.network_share)
        longest = LONGEST_GENERATION * self.recipe.seconds
        after = self._advanced(
            learners={
                **self.learners,
                name: _with_games(learner, self.learners[name].recipe.games),
            },
            race=race._replace(lead=lead, seconds=race.seconds + seconds, plies=details["plies"]),
            affordable={**self.affordable, name: games * longest / seconds},
        )
        share = race.network_share if len(self.learners) > 1 else float(name == NETWORK)
        return after, details | {"alphazero_share": round(share, 3)}

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        learners = {}
        for name, learner in self.learners.items():
            (path := folder.path / name).mkdir(exist_ok=True)
            learners[name] = learner.dump(RunFolder(path), saved.learners[name])
        return {"generations": self.played, "learners": learners, "race": self.race}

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
        winner = play_off.winner(self._contenders(), deadline.part(PLAY_OFF_SHARE), games)
        if winner.name == MCTS:
            searches = [winner, *contenders.other_tree_searches(self.game)]
            winner = play_off.winner(searches, deadline.part(0.5), games / 2)
        retests = self._retest(arena, winner, effort, deadline, games / 2)
        choice = Choice(
            winner.method,
            winner.name,
            winner.is_trained,
            play_off.meetings,
            effort.move_seconds,
            retests,
        )
        return Champion(winner.generation, winner.brain, [], choice)

    def _retest(
        self, arena: Arena, champion: Contender, effort: Effort, deadline: Deadline, games: float
    ) -> dict[str, MatchResult]:
        measure, matchups = self.recipe.measure, {}
        count = 2 * int(min(measure.retest_games, max(games, UNTIMED_TRIAL_GAMES)) / 2)
        for name in dict.fromkeys([MCTS, *measure.opponents]):
            if name != champion.name:
                ours, theirs = map(effort.player, (champion.brain, built_in_brain(name, self.game)))
                seed = derive_seed(self.recipe.seed, "auto", "retest", name)
                matchups[name] = Matchup(ours, theirs, count, seed, self.game.opening_plies)
        return retest(deadline, arena, matchups)

    def _contenders(self) -> list[Contender]:
        """The favourite first. A network leaves the tables no chance under tree search."""
        trained = [self._latest(name) for name in self._ranking()]
        if [it.name for it in trained] == [TABLES]:
            searching = trained[0].brain.under("mcts,playouts=0.5")
            trained.append(Contender("self-play under tree search", searching, self.played))
        distinct: dict[tuple[str, str], Contender] = {}
        for each in (*trained, *contenders.untrained(self.game), *self.earlier):
            distinct.setdefault((each.brain.identity(), each.brain.searcher), each)
        return list(distinct.values())

    def _latest(self, name: str) -> Contender:
        return contender(name, self.learners[name].best, self.played)

    def _ranking(self) -> list[str]:
        order = (NETWORK, TABLES) if self.race.network_share >= 0.5 else (TABLES, NETWORK)
        present = [name for name in order if name in self.learners]
        return [name for name in present if self.learners[name].generations] or present

    def _waiting(self) -> list[str]:
        """The methods that have learned nothing yet, with the least played first."""
        played = {name: it.generations for name, it in self.learners.items()}
        return sorted(
            (it for it in played if played[it] < FIRST_LESSON[it]), key=played.__getitem__
        )

    def _due(self, race: Race) -> str:
        behind = NETWORK if race.lead <= 0 else TABLES
        return next(it for it in (*self._waiting(), behind, *self.learners) if it in self.learners)

    def _games_for(self, name: str, arena: Arena) -> int:
        """A slow game or a busy machine gets smaller generations. The first finds the pace."""
        usual = self.learners[name].recipe.games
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
        is_due = max(FIRST_TRIAL * whole, 2 * last) <= spent <= LAST_TRIAL * whole
        if not is_due or len(self.learners) < 2 or self._waiting():
            return race
        started, deadline = working_time(), Deadline.after(TRIAL_SHARE * recipe.seconds)
        effort, games = Effort(self.game), UNTIMED_TRIAL_GAMES
        if recipe.minutes:
            effort = self._effort(arena, TRIAL_GAMES, deadline.seconds_left)
            games = max(contenders.LUCK_FACTOR * TRIAL_GAMES, fewest_games(arena))
        network, tables = (effort.player(self._latest(it).brain) for it in (NETWORK, TABLES))
        seed = derive_seed(recipe.seed, "auto", self.played)
        arena.progress.begin(f"A trial of {NETWORK} against {TABLES}")
        trial = Matchup(network, tables, games, seed, self.game.opening_plies)
        score = play_until(deadline, arena, trial).score
        arena.progress.begin(f"Generation {self.played + 1:,}")
        seconds = race.seconds + working_time() - started
        return Race(score, 0.0, seconds, self.played, race.seconds, race.plies)

    def _effort(self, arena: Arena, games: int, seconds: float) -> Effort:
        return Effort.fitting(self.game, games * self._moves_in_a_game, seconds * arena.workers)

    @property
    def _moves_in_a_game(self) -> float:
        plies = self.race.plies or contenders.random_plies(self.game)
        return max(plies * contenders.share_of_choices(self.game), 1)


def _part(name: str, recipe: AutoRecipe, game: Game) -> tuple[type[GradientTrainer[Any]], Any]:
    own = recipe.for_learning(game)
    return (AlphaZero, own.for_alphazero(game)) if name == NETWORK else (SelfPlay, own)


def _with_games(learner: GradientTrainer[Any], games: int) -> GradientTrainer[Any]:
    if games == learner.recipe.games:
        return learner
    return replace(learner, recipe=learner.recipe.model_copy(update={"games": games}))


def _earlier(recipe: AutoRecipe, game: Game, folder: RunFolder | None) -> Iterator[Contender]:
    """More training may well lose to them. A file that has since gone stays out."""
    with suppress(InputError):
        if folder and (result := folder.result()).get("method") in (NETWORK, TABLES):
            brain = read_player(folder.path, game).brain
            yield contender("the last champion", brain, result["champion_generation"])
    with suppress(InputError):
        if start := recipe.start(game):
            yield contender("the starting player", start.brain)
