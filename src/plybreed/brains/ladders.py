"""What each level of play is, for one player in one game. `search/levels.py` gives it meaning."""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from plybreed.support.errors import InputError, check_keys, check_range

TOP_LEVEL = 10
MOST_NODES, LARGEST_STEP = 200_000, 2000
USUAL_STEP = 200  # Elo, where none was measured


class Level(NamedTuple):
    nodes: int
    oversight: float
    """From 0 to 1: how carelessly it looks."""


class Ladder(NamedTuple):
    search: str
    """The kind that it is for, since a node is not the same to each."""
    levels: tuple[Level, ...]
    steps: tuple[int, ...] = ()
    """The Elo from each level to the next, as far up as games have measured it."""

    @classmethod
    def from_fields(cls, fields: Any) -> "Ladder":
        if not isinstance(fields, dict):
            raise InputError("ladder is a table of search, nodes, oversight and steps.")
        check_keys(fields, ("search", "nodes", "oversight", "steps"), "key of the ladder")
        nodes, oversights = (_numbers(fields, it, TOP_LEVEL) for it in ("nodes", "oversight"))
        if not all(0 <= it <= 1 for it in oversights):
            raise InputError("A level's oversight is from 0 to 1.")
        counts = (check_range("A level's nodes", it, 1, MOST_NODES) for it in nodes)
        steps = _numbers(fields, "steps", 0, TOP_LEVEL - 1)
        return cls(
            str(fields["search"]),
            tuple(map(Level, counts, map(float, oversights))),
            tuple(check_range("A ladder's step", it, 0, LARGEST_STEP) for it in steps),
        )

    def fields(self) -> dict[str, Any]:
        nodes, oversights = map(list, zip(*self.levels, strict=True))
        steps = list(self.steps)
        return {"search": self.search, "nodes": nodes, "oversight": oversights, "steps": steps}

    def level_at(self, number: float) -> Level:
        """Between two levels the nodes grow geometrically, as strength goes by their logarithm."""
        low, high = self.levels[math.floor(number) - 1], self.levels[math.ceil(number) - 1]
        part = number % 1
        nodes = round(low.nodes * (high.nodes / low.nodes) ** part)
        return Level(nodes, low.oversight + part * (high.oversight - low.oversight))

    def elo_of(self, number: int) -> int:
        """Above level 1. A step that was not measured counts as the usual one."""
        steps = *self.steps, *[USUAL_STEP] * TOP_LEVEL
        return sum(max(it, 1) for it in steps[: number - 1])

    def number_for(self, elo: float) -> float:
        """The level that has that Elo, which may be a fraction, or lie beyond either end."""
        numbers = range(1, TOP_LEVEL + 1)
        within = min(max(elo, 0), self.elo_of(TOP_LEVEL))
        number = np.interp(within, [self.elo_of(it) for it in numbers], numbers)
        return float(number + (elo - within) / USUAL_STEP)


def _numbers(fields: dict[str, Any], key: str, fewest: int, most: int = TOP_LEVEL) -> list[Any]:
    found = fields[key]
    is_list = isinstance(found, list) and fewest <= len(found) <= most
    if not (is_list and all(isinstance(it, Real) for it in found)):
        raise InputError(
            f"A ladder's {key} is a list of {'up to ' * (fewest < most)}{most} numbers."
        )
    return list(found)
