"""Members of a population, their ancestry, and the hall of fame.

Both records of the past are thinned to one entry for each *era*. Eras double in length as a run
grows, so memory and checkpoints stay the same size however long it lasts.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from plybreed.brains.brain import Brain

ANCESTRY_ERAS = 32
HALL_ERAS = 64
HALL_RECENT = 32  # the latest entries, which are all kept

StrategyParameters = dict[str, Any]
"""Inherited beside a brain, such as mutation rates and step sizes. Shared, so never changed."""


class Ancestor(NamedTuple):
    generation: int
    number: int
    parent: int | None
    brain: Brain


class Individual(NamedTuple):
    generation: int
    """The first that it played in, from 1."""
    number: int
    """Unique in its run."""
    parent: int | None
    brain: Brain
    strategy_parameters: StrategyParameters
    ancestors: tuple[Ancestor, ...] = ()
    """Oldest first."""

    def lineage(self) -> tuple[Ancestor, ...]:
        return (*self.ancestors, Ancestor(self.generation, self.number, self.parent, self.brain))


class HallEntry(NamedTuple):
    generation: int
    """The one in which it was the best."""
    individual: Individual


Dated = TypeVar("Dated", Ancestor, HallEntry)


def ancestors_of_child(parent: Individual, generation: int) -> tuple[Ancestor, ...]:
    return _first_of_each_era(parent.lineage(), generation, ANCESTRY_ERAS)


def enter_hall(hall: tuple[HallEntry, ...], entry: HallEntry) -> tuple[HallEntry, ...]:
    entries = (*hall, entry)
    older = _first_of_each_era(entries[:-HALL_RECENT], entry.generation, HALL_ERAS)
    return older + entries[-HALL_RECENT:]


def _first_of_each_era(entries: Iterable[Dated], now: int, eras: int) -> tuple[Dated, ...]:
    length = 1 << (now // eras).bit_length()
    firsts: dict[int, Dated] = {}
    for entry in entries:
        firsts.setdefault(entry.generation // length, entry)
    return tuple(firsts.values())
