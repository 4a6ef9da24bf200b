"""Playing games over again, to look at each choice that their first player made."""

from collections.abc import Callable, Iterator
from threading import get_ident
from typing import NamedTuple, Self

import numpy as np

from plybreed.arena.play.batches import Worker
from plybreed.arena.play.loop import opening_seed
from plybreed.arena.play.results import FloatGrid
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, MOVER, Rules
from plybreed.games.senses import Senses
from plybreed.games.sensors.survey import MOST_ARGUMENTS
from plybreed.native import Grid, Ints, WordGrid, Words, bind, kernel
from plybreed.training.evolution.contest import Games

PLIES_REPLAYED = 400  # of a game, at most
DEAL, OPENING, SIDES, PLIES, FIRST_MOVE = range(5)  # of a game's row. SIDES has a bit for each
SENSOR, IS_RIVALS = range(2)  # of a question


class Replays(NamedTuple):
    rows: WordGrid

    @classmethod
    def of(cls, games: Games) -> Self:
        results, first = games.results, games.matchups[0]
        numbers, length = range(first.games), results.table.rotation
        deals = {it.seed: None for it in games.matchups}
        seeds = {seed: [opening_seed(seed, number, length) for number in numbers] for seed in deals}
        moves = results.moves[:, : results.plies.max()]
        heads = (
            [deal for it in games.matchups for deal in seeds[it.seed]],
            np.full(len(results), first.opening_plies),
            (results.players == 0) @ (1 << np.arange(len(results.table.teams))),
            results.plies.clip(max=moves.shape[1]),
        )
        return cls(np.column_stack([*heads, moves]))

    def choices(self, game: Game, index: int) -> Iterator[tuple[Position, str]]:
        """Those of one game: each position with several moves, and the name of the one played."""
        deal, opening, sides, plies, *moves = self.rows[index].tolist()
        game.rules.start(state := np.zeros(game.state_size, np.int64), deal)
        position = Position(game, state)
        for move in moves[:plies]:
            if position.mover != CHANCE:
                opening -= 1
                if opening < 0 and sides >> position.mover & 1 and len(position.move_codes()) > 1:
                    yield position, position.name(move)
            position = position.after(move)


class _Table(NamedTuple):
    rules: Rules
    senses: Senses
    state: Words
    moves: Words
    arguments: Grid
    values: Ints


def mean_readings(worker: Worker, job: tuple[Replays, WordGrid]) -> tuple[FloatGrid, int]:
    """A task. By game and question: the sensor's mean for the moves chosen, or NaN with none."""
    (rows,), questions = job
    totals = np.zeros((len(rows), len(questions) + 1), np.int64)
    _replayer(worker.game, get_ident())(rows, questions, totals)
    return totals[:, :-1] / np.where(totals[:, -1:], totals[:, -1:], np.nan), 0


def compile_replays(game: Game) -> None:
    _replayer(game, get_ident())


@kept_for_each_game
def _replayer(game: Game, thread: int) -> Callable[[WordGrid, WordGrid, WordGrid], None]:
    words = (np.zeros(it, np.int64) for it in (game.state_size, game.max_moves))
    numbers = np.zeros((MOST_ARGUMENTS + 1, game.max_moves), np.int32)
    parts = game.rules, game.new_senses(lettered=False), *words, numbers[1:], numbers[0]
    return bind(_replay, _Table._make(parts))


@kernel
def _replay(table: _Table, rows: WordGrid, questions: WordGrid, totals: WordGrid) -> None:
    """The last of a game's totals counts the choices."""
    rules, senses, state = table.rules, table.senses, table.state
    for game in range(len(rows)):
        row, opening = rows[game], rows[game, OPENING]
        rules.start(state, row[DEAL])
        senses.reset(0)
        for ply in range(FIRST_MOVE, FIRST_MOVE + row[PLIES]):
            mover, chosen = state[MOVER], row[ply : ply + 1]
            opening -= mover != CHANCE
            is_own = mover != CHANCE and opening < 0 and row[SIDES] >> mover & 1 != 0
            if is_own and rules.legal_moves(state, table.moves) > 1:
                senses.observe(state, chosen)
                for index in range(len(questions)):
                    side = 1 - mover if questions[index, IS_RIVALS] else mover
                    sensor = questions[index, SENSOR]
                    senses.sense(sensor, side, chosen, table.arguments, table.values)
                    totals[game, index] += table.values[0]
                totals[game, len(questions)] += 1
            rules.play(state, row[ply])
