"""Self-play. A seat searches, and keeps each position with what the search made of it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.results import Results
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.resnet.inputs import Encoder
from plybreed.brains.resnet.novelty import Novelty, fill_novelty
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
)
from plybreed.players.searching import TreeSearch
from plybreed.search.limits import Limits
from plybreed.search.mcts import gumbel, turns
from plybreed.search.mcts.gumbel import Gumbel, new_gumbel
from plybreed.search.mcts.memory import search_for
from plybreed.support.cancellation import Cancellation
from plybreed.training.alphazero.novelty import HORIZON
from plybreed.training.alphazero.shards import BySide, Shard, new_shard, points_to_come, team_shares

POSITIONS, POLICY_ENTRIES, SEATINGS = range(3)  # of `_Recorder.counts`


class Job(NamedTuple):
    generation: int
    brain: ResNetBrain
    limits: Limits
    candidates: int
    td_lambda: float
    games: Sequence[Matchup]
    """Each is one game. Their players are replaced."""


class _Recorder(NamedTuple):
    gumbel: Gumbel
    encoder: Encoder
    novelty: Novelty
    planes: SingleGrid
    scalars: Singles
    read_array: Callable[[Words, int, Singles], None]
    is_plain_duel: bool
    counts: Words
    states: WordGrid
    arrays: SingleGrid
    games: Words
    """By position, as are the next four: the number of its game."""
    values: BySide
    """A position with one move is not searched, and has NaN. In a duel without scores there is
    only the first side's expected score."""
    scores: BySide
    novelties: BySide
    """As the network's values, and so from the mover on."""
    move_counts: Ints
    policies: Singles
    moves: Words


class _Recording(TreeSearch):
    """All sides share one seat. With hidden information it searches what it is dealt."""

    def __init__(self, job: Job, game: Game, cancellation: Cancellation) -> None:
        super().__init__(job.brain, job.limits)
        search, inputs = (
            search_for(game, job.brain, job.limits, cancellation),
            job.brain.architecture.inputs,
        )
        positions = sum(min(each.max_plies, game.max_plies) for each in job.games)
        entries = positions * game.max_moves
        array_size = game.array_size
        self.recorder = _Recorder(
            new_gumbel(search._replace(hides_information=False), job.candidates),
            inputs.new_encoder(game),
            Novelty.of(inputs),
            np.zeros((inputs.cells, inputs.planes), np.float32),
            np.zeros(inputs.scalars, np.float32),
            game.new_array_reader() if array_size else bind(_no_array, Nothing()),
            game.is_plain_duel,
            np.zeros(3, np.int64),
            np.zeros((positions, 1 if array_size else game.state_size), np.int64),
            np.zeros((positions, array_size), np.float32),
            np.zeros(positions, np.int64),
            np.zeros((positions, inputs.values)),
            np.zeros((positions, game.players)),
            np.zeros((positions, inputs.values)),
            np.zeros(positions, np.int32),
            np.zeros(entries, np.float32),
            np.zeros(entries if array_size else 0, np.int64),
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
    shard = new_shard(
        job.generation,
        recorder.states[:count],
        _targets(job, worker.game, recorder, results),
        recorder.move_counts[:count],
        recorder.policies[:entries],
        recorder.arrays[:count],
        recorder.moves[:entries],
    )
    return (shard, results), len(results)


def _targets(job: Job, game: Game, recorder: _Recorder, results: Results) -> NDArray[np.float64]:
    count, unit = recorder.counts[POSITIONS], job.brain.architecture.inputs.return_unit
    movers, games = recorder.states[:count, MOVER], recorder.games[:count]
    novelties, sides = recorder.novelties[:count], np.arange(game.players)
    if game.is_plain_duel:
        ends, standings = (
            results.points[:, None] / 2,
            (1 + np.tanh(novelties / 2) * (1 - 2 * movers[:, None])) / 2,
        )
    else:
        shares = team_shares(game)
        ends = results.returns @ shares
        by_side = np.take_along_axis(novelties, (sides - movers[:, None]) % len(sides), axis=1)
        standings = (recorder.scores[:count] + unit * by_side) @ shares
    fading = 1 / (HORIZON * game.players) if len(recorder.novelty.weights) else 0.0
    columns = zip(recorder.values[:count].T, ends.T, standings.T, strict=True)
    returns = np.array(
        [lambda_returns(it, games, end, job.td_lambda, now, fading) for it, end, now in columns]
    ).T
    if game.is_plain_duel:
        return np.where(movers == 0, returns[:, 0], 1 - returns[:, 0])
    return points_to_come(returns, recorder.scores[:count], movers, unit)


def lambda_returns(
    values: Floats,
    games: Words,
    results: Floats,
    td_lambda: float,
    standings: Floats,
    fading: float,
) -> Floats:
    """By position, from each game's end back to its start. All are for one side.

    At each position, the share `fading` of what is to come gives way to the side's standing there.
    """
    returns, running = np.zeros(len(values)), results.tolist()
    positions = zip(
        range(len(values)), values.tolist(), games.tolist(), standings.tolist(), strict=True
    )
    for index, value, game, standing in reversed(list(positions)):
        if not math.isnan(value):
            running[game] += (1 - td_lambda) * (value - running[game])
        running[game] += fading * (standing - running[game])
        returns[index] = running[game]
    return returns


@kernel
def _begin(recorder: _Recorder, parameters: Ints) -> None:
    turns.begin(recorder.gumbel.search, parameters)
    recorder.counts[SEATINGS] += 1


@kernel
def _choose(recorder: _Recorder, state: Words, history: Words, moves: Words, seed: int) -> int:
    at, choice = recorder.counts[POSITIONS], 0
    _record_position(recorder, state, at)
    recorder.values[at].fill(math.nan)
    recorder.gumbel.policy[0] = 1.0
    if len(moves) > 1:
        choice = gumbel.choose(recorder.gumbel, state, history, moves, seed)
        if recorder.is_plain_duel:
            recorder.values[at, 0] = gumbel.expected_value(recorder.gumbel)
        else:
            gumbel.expect_returns(recorder.gumbel, recorder.values[at])
    first, recorder.move_counts[at] = recorder.counts[POLICY_ENTRIES], len(moves)
    for index in range(len(moves)):
        recorder.policies[first + index] = recorder.gumbel.policy[index]
        if len(recorder.moves):
            recorder.moves[first + index] = moves[index]
    recorder.counts[POSITIONS] += 1
    recorder.counts[POLICY_ENTRIES] += len(moves)
    return choice


@inline_kernel
def _record_position(recorder: _Recorder, state: Words, at: int) -> None:
    stakes = recorder.encoder.rules.stakes
    copy_words(recorder.states[at], state[: recorder.states.shape[1]])
    recorder.read_array(state, state[MOVER], recorder.arrays[at])
    recorder.games[at] = recorder.counts[SEATINGS] // len(stakes.teams) - 1
    if stakes.has_scores:
        stakes.scores(state, recorder.scores[at])
    if len(recorder.novelty.weights):
        side, planes, scalars = state[MOVER], recorder.planes, recorder.scalars
        recorder.encoder.position(state, side, planes, scalars)
        fill_novelty(recorder.novelty, side, planes, scalars, recorder.novelties[at])


@kernel
def _no_array(_: Nothing, state: Words, side: int, array: Singles) -> None:
    pass
