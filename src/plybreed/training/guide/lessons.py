"""Self-play, in which each search is kept as a lesson: what the sensors read, and what it chose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.results import Results
from plybreed.brains.brain import Brain
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.sensors.survey import Reading, SensorReader, sample_positions, survey_sensors
from plybreed.native import Floats, Words
from plybreed.players.searching import TreeSearch
from plybreed.players.strategy import Choice, Host, Turn
from plybreed.search.limits import Limits
from plybreed.search.mcts.analysing import Ismcts, Mcts
from plybreed.support.cancellation import Cancellation

MOVES, FAVOURITES = 10, 4  # that a lesson keeps: the search's best, and then others by lot
FEW_MOVES, COST_STRIDE = 2, 8
LARGEST_READING = 2**15 - 1


class Lessons(NamedTuple):
    """By position, and then by move. Where there are too few moves, the first is repeated."""

    generation: int
    readings: NDArray[np.int16]
    """And then by reading."""
    targets: NDArray[np.float32]
    """The share of the search's support."""
    counts: NDArray[np.float32]
    """How many of the legal moves it stands for, which is 0 for a repeat."""

    @classmethod
    def blank(cls, generation: int, positions: int, moves: int, readings: int) -> "Lessons":
        targets, counts = np.zeros((2, positions, min(moves, MOVES)), np.float32)
        return cls(generation, np.zeros((*targets.shape, readings), np.int16), targets, counts)


class Cost(NamedTuple):
    """A reading's, in terms for each move. Some have work to do however few moves are read."""

    of_all: float
    of_few: float


class Job(NamedTuple):
    generation: int
    brain: Brain
    limits: Limits
    readings: Sequence[Reading]
    games: Sequence[Matchup]
    """Their players are replaced."""


class _Teaching(TreeSearch):
    def __init__(self, job: Job, game: Game) -> None:
        super().__init__(job.brain, job.limits)
        self.job, self.reader, self.lessons = job, SensorReader(game, job.readings), list[Lessons]()

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Host:
        driver = Ismcts if game.hides_information else Mcts
        return _Teacher(self, driver(game, self.brain, self.limits, Cancellation(cancellation)))


@dataclass(eq=False)
class _Teacher(Host):
    teaching: _Teaching
    search: Mcts

    def begin(self) -> None:
        self.search.new_game()

    def choose(self, turn: Turn) -> Choice:
        position, seed, request, _ = turn
        if len(moves := position.move_codes()) == 1:
            return Choice(int(moves[0]))
        best = self.search.search(position, seed, request).best
        if (support := self.search.support()).any():
            self.teaching.lessons.append(self._lesson(position, support / support.sum(), seed))
        return Choice(position.read_move(best))

    def _lesson(self, position: Position, support: Floats, seed: int) -> Lessons:
        job, game = self.teaching.job, position.game
        lesson = Lessons.blank(job.generation, 1, game.max_moves, len(job.readings))
        kept, counts = _sample_moves(support, np.random.default_rng(seed))
        values, _ = self.teaching.reader.read(position.state(), position.move_codes()[kept])
        values = values.T.clip(-LARGEST_READING, LARGEST_READING)
        lesson.readings[0], lesson.readings[0, : len(kept)] = values[0], values
        lesson.counts[0, : len(kept)] = counts
        lesson.targets[0, : len(kept)] = support[kept] * counts / (support[kept] @ counts)
        return lesson


@kept_for_each_game
def costs_of_readings(game: Game) -> dict[Reading, Cost]:
    """Of all that a rule may read."""
    findings, positions = survey_sensors(game), sample_positions(game)[::COST_STRIDE]
    reader = SensorReader(game, [*findings])
    work = [reader.read(state, moves[:FEW_MOVES])[1] for state, moves in positions]
    of_few = 1 + np.sum(work, axis=0) / max(FEW_MOVES * len(work), 1)
    return {
        reading: Cost(it.cost, max(float(of_few[index]), it.cost))
        for index, (reading, it) in enumerate(findings.items())
    }


def play_games(worker: Worker, job: Job) -> tuple[tuple[list[Lessons], Results], int]:
    """A task for `Arena.share`."""
    player = _Teaching(job, worker.game)
    results = worker.play([each._replace(a=player, b=player) for each in job.games]).results
    return (player.lessons, results), len(results)


def _sample_moves(support: Floats, random: np.random.Generator) -> tuple[Words, Floats]:
    """Their indexes, and how many moves each stands for."""
    order = random.permutation(len(support))
    order = order[np.argsort(-support[order], kind="stable")]
    kept = np.concatenate([order[:FAVOURITES], random.permutation(order[FAVOURITES:])])[:MOVES]
    counts = np.ones(len(kept))
    counts[FAVOURITES:] = (len(order) - FAVOURITES) / max(len(kept) - FAVOURITES, 1)
    return kept, counts
