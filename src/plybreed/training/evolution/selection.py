"""Selection: how a generation's standings decide who survives and who has children."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from plybreed.support.errors import InputError
from plybreed.support.settings import Settings, operators
from plybreed.training.evolution.contest import Standing, ranking

FITNESS_PER_STAGE = 200


class MatingPool(NamedTuple):
    """Who makes up the next generation, which is as large as this one."""

    survivors: list[int]
    parents: list[int]
    """One entry for each child."""


class Selection(Settings):
    """Decides who survives and who has children. Its fields are settings of the recipe."""

    @abstractmethod
    def select(self, standings: Sequence[Standing], random: Random) -> MatingPool:
        """A player is an index in `standings`. Any chance must come from `random`."""

    def check(self, population: int) -> None:
        """Raise InputError if these settings cannot work with so many players."""


class ByRound(Selection):
    """A child for each round won. In a knockout of 128 that is 0 to 6, and the winner's 8."""

    kind: Literal["by-round"] = "by-round"

    def select(self, standings: Sequence[Standing], random: Random) -> MatingPool:
        return _allot([standing.stage - 1 for standing in standings], ranking(standings))


class ByRoundAndCost(Selection):
    """Fitness-proportionate selection, on 200 for each round reached less the player's cost."""

    kind: Literal["by-round-and-cost"] = "by-round-and-cost"
    cost_weight: float = Field(default=1.0, ge=0, le=1_000_000)
    """What a unit of cost takes off a player's fitness. At 1, runs tend to end below gomoku's
    `reference`, which costs 100."""
    flaw_from: float | None = Field(default=None, ge=0)
    """For experiments on a faulty fitness function: a cost beyond this is rewarded."""
    flaw_reward: float = Field(default=10.0, ge=0, le=1_000_000)
    """What each unit of such a cost adds to a player's fitness."""

    def select(self, standings: Sequence[Standing], random: Random) -> MatingPool:
        fitnesses = [FITNESS_PER_STAGE * each.stage - self._charge(each.cost) for each in standings]
        total = sum(max(it, 0) for it in fitnesses)
        children = [int(it * len(fitnesses) / total) if it > 0 else 0 for it in fitnesses]
        return _allot(children, sorted(range(len(children)), key=lambda at: -fitnesses[at]))

    def _charge(self, cost: float) -> float:
        if self.flaw_from is not None and cost > self.flaw_from:
            return -self.flaw_reward * cost
        return self.cost_weight * cost


class Best(Selection):
    """Truncation selection: the best few share the children equally."""

    kind: Literal["best"] = "best"
    parents: int = Field(default=8, ge=1)
    """How many of the best players have children."""
    elitism: bool = True
    """Whether the parents stay in the population beside their children."""

    def select(self, standings: Sequence[Standing], random: Random) -> MatingPool:
        best = ranking(standings)[: self.parents]
        survivors = best if self.elitism else []
        places = len(standings) - len(survivors)
        return MatingPool(survivors, [best[place % len(best)] for place in range(places)])

    def check(self, population: int) -> None:
        if self.parents >= population:
            raise InputError(
                f"selection.parents ({self.parents}) must be below the population ({population})."
            )


def _allot(children: Sequence[int], best_first: Sequence[int]) -> MatingPool:
    """Give each player its children while places last, and the best player any left over."""
    parents = [player for player in best_first for _ in range(children[player])][: len(children)]
    return MatingPool([], parents + [best_first[0]] * (len(children) - len(parents)))


SELECTIONS = operators("selection", Selection, ByRound, ByRoundAndCost, Best)
