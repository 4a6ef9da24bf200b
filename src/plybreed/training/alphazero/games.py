"""Self-play. A seat searches, and keeps each position with what the search made of it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.results import Results
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Ints, Singles, WordGrid, Words, bind_all, copy_words, kernel
from plybreed.players.searching import TreeSearch
from plybreed.search.limits import Limits
from plybreed.search.mcts import gumbel, turns
from plybreed.search.mcts.gumbel import Gumbel, new_gumbel
from plybreed.search.mcts.memory import search_for
from plybreed.support.cancellation import Cancellation

POSITIONS, POLICY_ENTRIES, SEATINGS = range(3)  # of `_Recorder.counts`


class Shard(NamedTuple):
    """One generation's part of the replay buffer."""

    generation: int
    states: NDArray[Any]
    """Of the narrowest type that holds them."""
    values: Singles
    """The mover's expected score, from 0 to 1."""
    move_counts: Ints
    policies: NDArray[np.float16]
    """Each position's improved policy, end to end."""

    @classmethod
    def joined(cls, parts: Sequence["Shard"]) -> "Shard":
        return cls(parts[0].generation, *map(np.concatenate, [*zip(*parts, strict=True)][1:]))


class Job(NamedTuple):
    generation: int
    brain: ResNetBrain
    limits: Limits
    candidates: int
    td_lambda: float
    games: Sequence[Matchup]
    """Each is one game, which A starts. Their players are replaced."""


class _Recorder(NamedTuple):
    gumbel: Gumbel
    counts: Words
    states: WordGrid
    games: Words
    """By position, as are the next two: the number of its game."""
    values: Floats
    """For the first side. A position with one move is not searched, and has NaN."""
    move_counts: Ints
    policies: Singles


class _Recording(TreeSearch):
    """Both sides share one seat. With hidden information it searches what it is dealt."""

    def __init__(self, job: Job, game: Game, cancellation: Cancellation) -> None:
        super().__init__(job.brain, job.limits)
        search = search_for(game, job.brain, job.limits, cancellation)
        positions = sum(min(each.max_plies, game.max_plies) for each in job.games)
        self.recorder = _Recorder(
            new_gumbel(search._replace(hides_information=False), job.candidates),
            np.zeros(3, np.int64),
            np.zeros((positions, game.state_size), np.int64),
            np.zeros(positions, np.int64),
            np.zeros(positions),
            np.zeros(positions, np.int32),
            np.zeros(positions * game.max_moves, np.float32),
        )
        begin, choose = bind_all(self.recorder, _begin, _choose)
        self._seat = Seat(begin, choose, np.zeros(0), search.turn.simulations)

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat:
        return self._seat

    def seating(self) -> "_Recording":
        return self


def play_games(worker: Worker, job: Job) -> tuple[tuple[Shard, Results], int]:
    """A task for `Arena.share`."""
    player = _Recording(job, worker.game, worker.cancellation)
    results = worker.play([each._replace(a=player, b=player) for each in job.games]).results
    recorder = player.recorder
    count, entries = recorder.counts[POSITIONS], recorder.counts[POLICY_ENTRIES]
    states = recorder.states[:count]
    returns = lambda_returns(
        recorder.values[:count], recorder.games[:count], results.points / 2, job.td_lambda
    )
    shard = Shard(
        job.generation,
        states.astype(np.min_scalar_type(min(~states.max(initial=0), states.min(initial=0)))),
        np.where(states[:, MOVER] == 0, returns, 1 - returns).astype(np.float32),
        recorder.move_counts[:count].copy(),
        recorder.policies[:entries].astype(np.float16),
    )
    return (shard, results), len(results)


def lambda_returns(values: Floats, games: Words, results: Floats, td_lambda: float) -> Floats:
    """By position, from each game's end back to its start. All are for the first side."""
    returns, running = np.zeros(len(values)), results.tolist()
    for index, value, game in zip(
        range(len(values))[::-1], values[::-1].tolist(), games[::-1].tolist(), strict=True
    ):
        if not math.isnan(value):
            running[game] += (1 - td_lambda) * (value - running[game])
        returns[index] = running[game]
    return returns


@kernel
def _begin(recorder: _Recorder, parameters: Ints) -> None:
    turns.begin(recorder.gumbel.search, parameters)
    recorder.counts[SEATINGS] += 1


@kernel
def _choose(recorder: _Recorder, state: Words, history: Words, moves: Words, seed: int) -> int:
    counts, at, choice = recorder.counts, recorder.counts[POSITIONS], 0
    recorder.values[at], recorder.gumbel.policy[0] = math.nan, 1.0
    if len(moves) > 1:
        choice = gumbel.choose(recorder.gumbel, state, history, moves, seed)
        recorder.values[at] = gumbel.expected_value(recorder.gumbel)
    copy_words(recorder.states[at], state)
    recorder.games[at], recorder.move_counts[at] = counts[SEATINGS] // 2 - 1, len(moves)
    for index in range(len(moves)):
        recorder.policies[counts[POLICY_ENTRIES] + index] = recorder.gumbel.policy[index]
    counts[POSITIONS] += 1
    counts[POLICY_ENTRIES] += len(moves)
    return choice
