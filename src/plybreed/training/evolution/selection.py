"""The ways in which standings decide who lives on and who has children."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from plybreed.errors import InputError
from plybreed.settings import Settings
from plybreed.training.evolution.contest import Standing, ranking

MERIT_PER_STAGE = 200


class Brood(NamedTuple):
    """The next generation, which is as large as this one."""

    survivors: list[int]
    parents: list[int]
    """One entry for each child."""


class Selection(Settings):
    @abstractmethod
    def select(self, standings: Sequence[Standing]) -> Brood: ...

    def check(self, population: int) -> None:
        """Raise InputError if these settings cannot work with so many players."""


class ByRound(Selection):
    """A child for each round won. In a knockout of 128 that is 0 to 6, and the winner's 8."""

    kind: Literal["by-round"] = "by-round"

    def select(self, standings: Sequence[Standing]) -> Brood:
        return _allot([standing.stage - 1 for standing in standings], ranking(standings))


class ByRoundAndCost(Selection):
    """Children in proportion to merit: 200 for each round reached, less the player's cost."""

    kind: Literal["by-round-and-cost"] = "by-round-and-cost"
    cost_weight: float = Field(default=1.0, ge=0, le=1_000_000)
    flaw_from: float | None = Field(default=None, ge=0)
    """A planted flaw, for experiments: cost beyond this is rewarded."""
    flaw_reward: float = Field(default=10.0, ge=0, le=1_000_000)

    def select(self, standings: Sequence[Standing]) -> Brood:
        merits = [MERIT_PER_STAGE * each.stage - self._charge(each.cost) for each in standings]
        total = sum(max(merit, 0) for merit in merits)
        children = [int(merit * len(merits) / total) if merit > 0 else 0 for merit in merits]
        return _allot(children, sorted(range(len(merits)), key=merits.__getitem__, reverse=True))

    def _charge(self, cost: float) -> float:
        if self.flaw_from is not None and cost > self.flaw_from:
            return -self.flaw_reward * cost
        return self.cost_weight * cost


class Best(Selection):
    """The best few share the children equally."""

    kind: Literal["best"] = "best"
    parents: int = Field(default=8, ge=1)
    parents_survive: bool = True

    def select(self, standings: Sequence[Standing]) -> Brood:
        best = ranking(standings)[: self.parents]
        survivors = best if self.parents_survive else []
        places = len(standings) - len(survivors)
        return Brood(survivors, [best[place % len(best)] for place in range(places)])

    def check(self, population: int) -> None:
        if self.parents >= population:
            raise InputError(
                f"selection.parents ({self.parents}) must be below the population ({population})."
            )


def _allot(children: Sequence[int], best_first: Sequence[int]) -> Brood:
    """Give each player its children while places last, and the best player any left over."""
    parents = [player for player in best_first for _ in range(children[player])][: len(children)]
    return Brood([], parents + [best_first[0]] * (len(children) - len(parents)))


SELECTIONS = (ByRound, ByRoundAndCost, Best)
