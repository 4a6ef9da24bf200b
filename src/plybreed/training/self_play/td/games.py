"""Its training games. A seat keeps each afterstate that it chooses, as the brain reads it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.results import Results
from plybreed.brains.learned.td.afterstates import OVER, Valuer, read_afterstate
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    kernel,
    mix,
    random_below,
)
from plybreed.players.strategy import MoveScoring
from plybreed.support.cancellation import Cancellation

# What follows an afterstate: the next one, the end, or a move that the brain did not choose.
NEXT, END, BREAK = range(3)
POSITIONS, SEATINGS = range(2)  # of `_Recorder.counts`
EXPLORING, RANDOM_MOVE = -1, -2  # addresses under a move's seed
ODDS = 1 << 30


class Shard(NamedTuple):
    """One generation's afterstates, in the order of play."""

    generation: int
    numbers: NDArray[Any]
    """Of the narrowest type that holds them."""
    viewers: Ints
    links: Ints
    """What follows each."""
    rewards: SingleGrid
    """By side: the points that it gets from there to whatever follows."""


class Job(NamedTuple):
    generation: int
    brain: TdBrain
    exploration: float
    """The chance that a move is random."""
    room: int
    """For positions. Those past it are played, and not kept."""
    games: Sequence[Matchup]
    """Their players are replaced."""


class _Recorder(NamedTuple):
    valuer: Valuer
    greedy: Seat
    exploration: int
    """In parts of ODDS."""
    counts: Words
    numbers: WordGrid
    viewers: Ints
    links: Ints
    games: Ints
    points: Floats
    """By position and side, end to end."""


class _Recording(MoveScoring):
    """All sides share one seat, which remembers nothing from move to move."""

    def __init__(self, job: Job, game: Game) -> None:
        super().__init__(job.brain)
        valuer = job.brain.valuer(game)
        self.recorder = _Recorder(
            valuer,
            job.brain.seat(game, 0),
            round(job.exploration * ODDS),
            np.zeros(2, np.int64),
            np.empty((job.room, len(valuer.numbers)), np.int64),
            viewers=np.empty(job.room, np.int32),
            links=np.empty(job.room, np.int32),
            games=np.empty(job.room, np.int32),
            points=np.empty(job.room * game.players),
        )
        begin, choose = bind_all(self.recorder, _begin, _choose)
        self._seat = Seat(begin, choose, valuer.scores, valuer.work)

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat:
        return self._seat

    def seating(self) -> "_Recording":
        return self


def play_games(worker: Worker, job: Job) -> tuple[tuple[Shard, Results], int]:
    """A task for `Arena.share`."""
    player = _Recording(job, worker.game)
    results = worker.play([each.with_players(lambda _: player) for each in job.games]).results
    recorder, count = player.recorder, player.recorder.counts[POSITIONS]
    numbers, games, links = recorder.numbers[:count], recorder.games[:count], recorder.links[:count]
    points = recorder.points.reshape(-1, worker.game.players)[:count]
    following, is_last = np.roll(points, -1, axis=0), np.diff(games, append=-1) != 0
    following[is_last] = results.returns[games[is_last]]
    shard = Shard(
        job.generation,
        numbers.astype(np.min_scalar_type(min(~numbers.max(initial=0), numbers.min(initial=0)))),
        recorder.viewers[:count].copy(),
        np.where(is_last & (links == NEXT), END, links).astype(np.int32),
        (following - points).astype(np.float32),
    )
    return (shard, results), len(results)


@kernel
def _begin(recorder: _Recorder, parameters: Ints) -> None:
    recorder.counts[SEATINGS] += 1


@kernel
def _choose(recorder: _Recorder, state: Words, history: Words, moves: Words, seed: int) -> int:
    valuer, at, sides = recorder.valuer, recorder.counts[POSITIONS], len(recorder.valuer.returns)
    game = recorder.counts[SEATINGS] // sides - 1
    choice, explores = 0, False
    if len(moves) > 1:
        explores = random_below(mix(seed, EXPLORING), ODDS) < recorder.exploration
        if explores:
            choice = random_below(mix(seed, RANDOM_MOVE), len(moves))
        else:
            choice = recorder.greedy.choose(state, history, moves, seed)
    is_full = at == len(recorder.links)
    if (explores or is_full) and at > 0 and recorder.games[at - 1] == game:
        recorder.links[at - 1] = BREAK
    viewer = OVER if is_full else read_afterstate(valuer, state, moves[choice])
    if viewer != OVER:
        copy_words(recorder.numbers[at], valuer.numbers)
        copy_words(recorder.points[at * sides :], valuer.returns)
        recorder.viewers[at], recorder.links[at], recorder.games[at] = viewer, NEXT, game
        recorder.counts[POSITIONS] += 1
    return choice
