"""Running a player over a suite of test positions."""

from collections.abc import Generator, Iterable
from functools import partial
from typing import NamedTuple

from plybreed.arena.events.reviews.hosts import with_hosts
from plybreed.players.player import Player
from plybreed.players.strategy import ForfeitError, Host, Turn
from plybreed.records.epd import Problem
from plybreed.search.analysis import Analysis
from plybreed.search.requests import Request


class Attempt(NamedTuple):
    problem: Problem
    solved: bool
    move: str | None
    """None if the player gave none, and then `fault` says why."""
    fault: str | None = None


def attempts(
    player: Player, problems: Iterable[Problem], seed: int, workers: int | None
) -> Generator[Attempt, None, None]:
    return with_hosts(player, partial(_attempt, seed=seed), problems, workers)


def _attempt(host: Host, problem: Problem, seed: int) -> Attempt:
    """A quick enough mate by the right side solves it, even with a move that is not listed."""
    position, lines = problem.position.determinized(seed), list[Analysis]()
    turn = Turn(
        position, seed, Request(host.clock, analysing=True), lambda line, _: lines.append(line)
    )
    try:
        move = position.name(host.choose(turn).move)
    except ForfeitError as error:
        return Attempt(problem, False, None, fault=str(error))
    ending = position.play(move).outcome
    mate = next((line.mate for line in reversed(lines) if line.best == move), None)
    mate = 1 if ending and ending.winner == position.mover else mate
    mates = problem.mate is not None and 0 < (mate or 0) / problem.mate <= 1
    found = move in problem.best or mates or not (problem.best or problem.mate)
    return Attempt(problem, found and move not in problem.avoid, move)
