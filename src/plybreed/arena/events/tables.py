"""Who sits with whom, in a game that has no Elo. The systems are those of `pairings`."""

from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random

import numpy as np

Entrants = tuple[int, ...]
PlayRound = Callable[[Sequence[Entrants]], Sequence[Sequence[float]]]
"""Plays a round, and returns the mean return in each place at each table."""


def round_robin(entrants: int, size: int, play_round: PlayRound, random: Random) -> None:
    """Every choice of entrants that fills a table."""
    play_round(list(combinations(range(entrants), size)) or _filled(range(entrants), size))


def gauntlet(entrants: int, size: int, play_round: PlayRound, random: Random) -> None:
    """The first entrant against a table of each other."""
    play_round([(0, other) for other in range(1, entrants)])


def swiss(
    entrants: int, size: int, play_round: PlayRound, random: Random, rounds: int
) -> list[float]:
    """Each entrant's points: in each round, the share of its rivals that it outscored.

    Neighbours in the standings sit together. The last table is filled from the one above it.
    """
    points = np.zeros(entrants)
    for _ in range(rounds):
        order = sorted(random.sample(range(entrants), entrants), key=lambda it: -points[it])
        firsts = (min(first, max(entrants - size, 0)) for first in range(0, entrants, size))
        groups = [order[first : first + size] for first in firsts]
        gains, sittings = np.zeros((2, entrants))
        for group, means in zip(groups, _play_groups(groups, size, play_round), strict=True):
            beaten = (np.sign(np.subtract.outer(means, means)) + 1).sum(axis=1) / 2 - 0.5
            gains[group] += beaten / (len(group) - 1)
            sittings[group] += 1
        points += gains / sittings
    return list(map(float, points))


def knockout(entrants: int, size: int, play_round: PlayRound, random: Random) -> list[int]:
    """The round, from 1, in which each entrant went out. The winner's is one past the final.

    The best of each table goes on. A lone entrant has a bye, and a lot settles a tie.
    """
    reached, alive = [1] * entrants, list(range(entrants))
    while len(alive) > 1:
        random.shuffle(alive)
        count = -(-len(alive) // size)
        drawn = [alive[first::count] for first in range(count)]
        groups = [group for group in drawn if len(group) > 1]
        alive = [group[0] for group in drawn if len(group) == 1]
        for group, means in zip(groups, _play_groups(groups, size, play_round), strict=True):
            alive.append(group[int(np.argmax(means))])
        for entrant in alive:
            reached[entrant] += 1
    return reached


def _play_groups(
    groups: Sequence[Sequence[int]], size: int, play_round: PlayRound
) -> list[list[float]]:
    """The mean return of each member of each group."""
    tables = [_filled(group, size) for group in groups]
    played, means = iter(play_round([table for own in tables for table in own])), []
    for group, own in zip(groups, tables, strict=True):
        returns = np.array([next(played) for _ in own])
        means.append([float(returns[np.equal(own, entrant)].mean()) for entrant in group])
    return means


def _filled(group: Sequence[int], size: int) -> list[Entrants]:
    """Tables for a group that may be too small for one. Its members take spare places in turn."""
    firsts = range(len(group) if size % len(group) else 1)
    return [tuple(group[(first + at) % len(group)] for at in range(size)) for first in firsts]
