"""Who meets whom. Entrants are numbers, and the caller plays the games."""

from collections.abc import Callable, Sequence
from random import Random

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
