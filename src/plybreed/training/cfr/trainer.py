"""The loop of CFR. A generation is some iterations, and they grow in number as the run goes on."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.progress import Progress
from plybreed.brains.mixed.brain import MixedBrain
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.search.cfr.discounted import Regrets, iterated
from plybreed.search.cfr.line import survey
from plybreed.search.cfr.sampling import CannotSampleError, sampled
from plybreed.search.cfr.solving import Equilibrium, Pace, converges
from plybreed.search.cfr.table import Sets
from plybreed.search.cfr.tree import CannotEnumerateError, GameTree, flatten, most_nodes
from plybreed.support.errors import InputError
from plybreed.training.cfr.recipe import CfrRecipe
from plybreed.training.folder import RunFolder
from plybreed.training.gradient import GradientTrainer
from plybreed.training.trainer import Champion, Record, TrainingFailedError

PACE = Pace(32, 0.25, 500_000_000)  # to make a generation's brain costs some tens of iterations
FIRST_NODES, MOST_NODES, GROWTH = 20_000, 2_000_000, 1.15  # of the generations that sample
PYTHON_SLOWNESS = 50
TRIFLE = 0.001  # of the range of the returns

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cfr(GradientTrainer[CfrRecipe]):
    regrets: Regrets
    is_sampling: bool | None
    """None until that is settled."""
    exploitability: float | None = None
    tree: GameTree | None = None

    @classmethod
    def start(cls, recipe: CfrRecipe, game: Game) -> Self:
        return cls(recipe, game, 0, Regrets.none(Sets.none()), recipe.cfr.sampling)

    @classmethod
    def resume(cls, recipe: CfrRecipe, game: Game, data: dict[str, Any], folder: RunFolder) -> Self:
        regrets = Regrets(Sets(*data["sets"]), data["regrets"], data["weights"], data["iterations"])
        is_sampling, exploitability = data["sampling"], data["exploitability"]
        return cls(recipe, game, data["generations"], regrets, is_sampling, exploitability)

    @cached_property
    def best(self) -> MixedBrain:
        return self.regrets.sets.brain(self.regrets.weights)

    @property
    def is_finished(self) -> bool:
        if self.recipe.generations or self.exploitability is None:
            return False
        return self.exploitability <= self.recipe.cfr.exploitability

    @property
    def is_safe(self) -> bool:
        """Whether no player can gain more than a trifle against it."""
        if self.tree is None or self.exploitability is None or not converges(self.game):
            return False
        return bool(self.exploitability <= TRIFLE * np.ptp(self.tree.leaves.returns))

    @property
    def usual_games(self) -> int:
        return 0

    @property
    def falls_short(self) -> bool:
        """A tree may prove far larger than it seemed."""
        return bool(self.is_sampling)

    def warm_up(self) -> None:
        if not converges(self.game):
            log.warning(
                "Note: CFR is sure to near an equilibrium only with two opposed sides, which %s "
                "does not have.",
                self.game,
            )

    def prepared(self, folder: RunFolder, progress: Progress) -> Self:
        return self.with_tree(progress)

    def with_tree(self, progress: Progress) -> Self:
        """Unless it samples."""
        if self.is_sampling or self.tree:
            return self
        memory, may_sample = self.recipe.cfr.memory << 20, self.is_sampling is None
        if may_sample and survey(self.game).nodes > most_nodes(self.game, memory):
            return replace(self, is_sampling=True)
        progress.begin("Listing the tree", unit="nodes")
        try:
            tree = flatten(self.game, memory, progress=progress.reach)
        except CannotEnumerateError:
            if not may_sample:
                raise
            return replace(self, is_sampling=True)
        if self.played and not np.array_equal(tree.sets.keys, self.regrets.sets.keys):
            raise InputError(f"{self.game} has other information sets than this run has learned.")
        regrets = self.regrets if self.played else Regrets.none(tree.sets)
        return replace(self, regrets=regrets, is_sampling=False, tree=tree)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        ready, exploitability = self.with_tree(arena.progress), None
        if tree := ready.tree:
            iterations = PACE.iterations(tree, ready.regrets.iterations)
            regrets = iterated(tree, ready.regrets, iterations, arena.workers)
            exploitability = Equilibrium(tree, regrets).exploitability
        else:
            regrets = self._sampled()
        return ready._advanced(regrets=regrets, exploitability=exploitability), {
            "iterations": regrets.iterations,
            "information_sets": len(regrets.sets.keys),
            "exploitability": exploitability,
        }

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return self.regrets._asdict() | {
            "generations": self.played,
            "sampling": self.is_sampling,
            "exploitability": self.exploitability,
        }

    def as_champion(self) -> Champion:
        return Champion(self.played, self.best, [], exploitability=self.exploitability)

    def _sampled(self) -> Regrets:
        nodes = min(FIRST_NODES * GROWTH ** min(self.played, 100), MOST_NODES)
        nodes /= PYTHON_SLOWNESS if self.game.is_interpreted else 1
        seed = derive_seed(self.recipe.seed, "cfr")
        try:
            return sampled(self.game, self.regrets, round(nodes), seed)
        except CannotSampleError as error:
            raise TrainingFailedError(
                f"{error} Try a smaller variant, or another recipe."
            ) from None
