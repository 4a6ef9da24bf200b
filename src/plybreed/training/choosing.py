"""The end of a run that chooses its champion by a play-off, with equal time for each move."""

import math
from abc import abstractmethod
from typing import NamedTuple

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.rotations import rotation_length
from plybreed.native import derive_seed
from plybreed.players.built_in import built_in_brain
from plybreed.training.deadlines import Deadline, retest
from plybreed.training.effort import (
    LONGEST_MOVE,
    SHORTEST_MOVE,
    Effort,
    random_plies,
    share_of_choices,
)
from plybreed.training.gradient import GradientTrainer
from plybreed.training.meetings import has_rivals, meeting
from plybreed.training.play_off import Contender, PlayOff
from plybreed.training.trainer import Champion, ChosenMethod, OwnRecipe

# The play-off with its retest takes the first share of a run, and the second if moves need it.
USUAL_ENDING, LONGEST_ENDING, ENDING_GAMES = 0.15, 0.25, 120
PLAY_OFF_SHARE = 0.7  # of that time
UNTIMED_GAMES_PER_GENERATION, MOST_UNTIMED_GAMES = 6, 600
FEWEST_RETEST_GAMES = 16
WON = "which won the play-off"


class Chosen(NamedTuple):
    winner: Contender
    method: str
    reason: str = WON
    exploitability: float | None = None


class ChoosingTrainer(GradientTrainer[OwnRecipe]):
    def ending_seconds(self, arena: Arena, whole: float) -> float:
        moves = ENDING_GAMES * self._moves_in_a_game / arena.workers
        wanted = max(USUAL_ENDING * whole, moves * SHORTEST_MOVE)
        return min(wanted, LONGEST_ENDING * whole, 2 * moves * LONGEST_MOVE)

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        effort, game = Effort(self.game), self.game
        games: float = min(UNTIMED_GAMES_PER_GENERATION * self.played, MOST_UNTIMED_GAMES)
        if self.recipe.minutes:
            seconds = self.ending_seconds(arena, self.recipe.seconds)
            deadline = min(deadline, Deadline.after(seconds))
            effort, games = self._effort(arena, ENDING_GAMES, deadline.seconds_left), math.inf
        play_off = PlayOff(arena, effort, derive_seed(self.recipe.seed, "auto", "play-off"))
        arena.progress.begin("The play-off")
        winner, method, reason, exploitability = self._choose(play_off, deadline, games)
        choice = ChosenMethod(
            method,
            winner.name,
            winner.is_trained,
            play_off.meetings,
            effort.move_seconds,
            self._retest(arena, winner, effort, deadline, games / 2),
            1 / rotation_length(game.teams) if has_rivals(game) and not game.cannot_guess else None,
            reason,
        )
        return Champion(winner.generation, winner.brain, [], choice, exploitability)

    @abstractmethod
    def _choose(self, play_off: PlayOff, deadline: Deadline, games: float) -> Chosen:
        """It leaves some of that time, and half as many games again, for the retest."""

    def _retest(
        self, arena: Arena, champion: Contender, effort: Effort, deadline: Deadline, games: float
    ) -> dict[str, MatchResult]:
        measure, matchups = self.recipe.measure, {}
        count = 2 * int(min(measure.retest_games, max(games, FEWEST_RETEST_GAMES)) / 2)
        for name in dict.fromkeys(["mcts"] * (not self.game.cannot_guess) + measure.opponents):
            if name != champion.name:
                ours, theirs = map(effort.player, (champion.brain, built_in_brain(name, self.game)))
                seed = derive_seed(self.recipe.seed, "auto", "retest", name)
                matchups[name] = meeting(
                    self.game, ours, theirs, count, seed, self.game.opening_plies
                )
        return retest(deadline, arena, matchups)

    def _effort(self, arena: Arena, games: int, seconds: float) -> Effort:
        return Effort.fitting(self.game, games * self._moves_in_a_game, seconds * arena.workers)

    @property
    def _plies(self) -> float:
        """Of a usual game."""
        return random_plies(self.game)

    @property
    def _moves_in_a_game(self) -> float:
        return max(self._plies * share_of_choices(self.game), 1)
