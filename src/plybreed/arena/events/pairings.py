"""Who meets whom. Entrants are numbers, and the caller plays the games."""

from collections.abc import Callable, Container, Sequence
from itertools import combinations
from random import Random

PAIRING_STEPS, PAIRING_STEPS_EACH = 20_000, 20  # of search for a Swiss round without a repeat

Pair = tuple[int, int]
PlayRound = Callable[[Sequence[Pair]], Sequence[float]]
"""Plays a round, and returns the score, from 0 to 1, of the first of each pair."""


def knockout(entrants: int, play_round: PlayRound, random: Random) -> list[int]:
    """The round, from 1, in which each entrant went out. The winner's is one past the final.

    The draw is random, an odd entrant out has a bye, and a coin settles a tie.
    """
    reached = [1] * entrants
    alive = list(range(entrants))
    while len(alive) > 1:
        random.shuffle(alive)
        pairs = list(zip(alive[::2], alive[1::2], strict=False))
        alive = alive[2 * len(pairs) :]
        for (first, second), score in zip(pairs, play_round(pairs), strict=True):
            first_wins = random.random() < 0.5 if score == 0.5 else score > 0.5
            alive.append(first if first_wins else second)
        for entrant in alive:
            reached[entrant] += 1
    return reached


def round_robin(entrants: int, play_round: PlayRound, random: Random) -> list[float]:
    """Each entrant's points from meeting every other."""
    return _points(entrants, list(combinations(range(entrants), 2)), play_round)


def gauntlet(entrants: int, play_round: PlayRound, random: Random) -> list[float]:
    """Each entrant's points when the first meets all the others."""
    return _points(entrants, [(0, other) for other in range(1, entrants)], play_round)


def swiss_rounds(entrants: int) -> int:
    """Two more than a knockout needs, or as many as there are opponents."""
    return min((entrants - 1).bit_length() + 2, entrants - 1 + entrants % 2)


def swiss(
    entrants: int, play_round: PlayRound, random: Random, rounds: int, halves: bool = False
) -> list[float]:
    """Each entrant's points. Nobody meets twice while there is a way round it.

    Neighbours in the standings meet, or with `halves`, the top half meets the bottom half. An odd
    entrant out is the lowest that has had the fewest byes, and gets the round's best score.
    """
    points, byes, met = [0.0] * entrants, [0] * entrants, set[frozenset[int]]()
    order = random.sample(range(entrants), entrants)
    for _ in range(rounds):
        order.sort(key=points.__getitem__, reverse=True)
        resting = [min(reversed(order), key=byes.__getitem__)] * (entrants % 2)
        pairs = _swiss_pairs([each for each in order if each not in resting], met, halves)
        met.update(map(frozenset, pairs))
        gains = _points(entrants, pairs, play_round)
        for each in resting:
            gains[each], byes[each] = max(gains), byes[each] + 1
        points = [before + gain for before, gain in zip(points, gains, strict=True)]
    return points


def _swiss_pairs(order: list[int], met: Container[frozenset[int]], halves: bool) -> list[Pair]:
    """Depth first: the leader takes its likeliest new opponent that leaves the rest a pairing."""

    def choices(waiting: list[int]) -> list[int]:
        """The last is the leader's first choice."""
        ideal = len(waiting) // 2 if halves else 1
        return [*waiting[1:ideal], *reversed(waiting[ideal:])]

    pairs: list[Pair] = []
    stack = [(order, choices(order))]
    for _ in range(PAIRING_STEPS + PAIRING_STEPS_EACH * len(order)):
        waiting, untried = stack[-1]
        if not waiting:
            return pairs
        if not untried:
            if not pairs:
                break
            del stack[-1], pairs[-1]
        elif frozenset(pair := (waiting[0], untried.pop())) not in met:
            rest = [each for each in waiting if each not in pair]
            pairs.append(pair)
            stack.append((rest, choices(rest)))
    half = len(order) // 2
    return list(
        zip(order[:half], order[half:], strict=True)
        if halves
        else zip(order[::2], order[1::2], strict=True)
    )


def _points(entrants: int, pairs: Sequence[Pair], play_round: PlayRound) -> list[float]:
    points = [0.0] * entrants
    for (first, second), score in zip(pairs, play_round(pairs), strict=True):
        points[first] += score
        points[second] += 1 - score
    return points
