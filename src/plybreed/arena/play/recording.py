"""Games with their moves, for whoever saves them or learns from them."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.results import AGREED, CUT_SHORT, PLIES, POINTS, Results
from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.returns import leader
from plybreed.games.rules import DRAW, ONGOING
from plybreed.native import WordGrid, Words, bind, copy_words, kernel
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.support.errors import InputError

USUAL_PLIES = 400  # for which each game gets room at first


class GameReport(NamedTuple):
    number: int
    start: Words
    moves: Words
    last: Words
    """The state that they lead to."""
    returns: tuple[float, ...]
    players: tuple[int, ...]
    """Both are by side."""
    ending: Ending = Ending.NORMAL
    reason: str = ""
    winner: int | None = None
    """Both are for a game that the rules did not end."""
    hung: bool = False
    """Whether a player that forfeited had to be stopped."""

    def course(self, game: Game) -> Course:
        result = ONGOING
        if self.ending is Ending.NORMAL:
            can_move = game.rules.legal_moves(self.last, np.empty(game.max_moves, np.int64))
            result = DRAW if can_move else game.rules.result(self.last)
        return Course(game, self.start, self.moves, self.last, result)

    def played(self, game: Game) -> PlayedGame:
        course = self.course(game)
        if self.ending is Ending.NORMAL:
            return PlayedGame.by_the_rules(course)
        awarded = None if game.is_plain_duel or self.ending is Ending.UNFINISHED else self.returns
        return PlayedGame(course, self.winner, self.ending, self.reason, awarded)

    def with_winner(self, game: Game, points: int, standing: tuple[float, ...]) -> "GameReport":
        """`points` are A's, and `standing` ranks the sides."""
        side_of_a = self.players.index(min(self.players))
        winner = side_of_a if points == 2 else leader(np.array(game.teams), np.array(standing))
        return self._replace(winner=None if winner == DRAW else winner)

    def adjudicated(self, game: Game, result: Words) -> "GameReport":
        """With why the loop ended it, if the rules did not. `result` is its row of the results."""
        if not (result[AGREED] or result[CUT_SHORT]):
            return self
        reason = "both players' scores agree" if result[AGREED] else "it reached the limit on plies"
        report = self._replace(ending=Ending.ADJUDICATION, reason=reason)
        return report.with_winner(game, result[POINTS], self.returns)


class _Recorder(NamedTuple):
    play_schedule: Callable[[WordGrid, WordGrid], int]
    start: Callable[[Words, int], None]
    rotation_length: int
    state: Words
    played: Words
    """These two are the loop's."""


class RecordingLoop:
    """For games that need no referee."""

    def __init__(self, game: Game, record: loop.Loop) -> None:
        self._game, self._longest = game, len(record.played)
        parts = game.rules.start, record.rotation.games, record.state, record.played
        self._record = bind(_record, _Recorder(bind(loop.play_schedule, record), *parts))

    def play_schedule(self, schedule: WordGrid, results: Results) -> dict[int, GameReport]:
        """As `loop.play_schedule`. Returns the reports by their rows of the results."""
        counts = schedule[:, loop.GAME_COUNT]
        games = np.repeat(schedule, counts, axis=0)
        games[:, loop.FIRST_GAME] += np.arange(len(games)) - np.repeat(
            counts.cumsum() - counts, counts
        )
        games[:, loop.GAME_COUNT] = 1
        starts, lasts = np.zeros((2, len(games), self._game.state_size), np.int64)
        lines = list(self._lines(games, results.rows, starts, lasts))
        by_side = (map(tuple, it.tolist()) for it in (results.returns, results.players))
        reports = map(
            GameReport, games[:, loop.FIRST_GAME].tolist(), starts, lines, lasts, *by_side
        )
        return {
            row: it.adjudicated(self._game, results.rows[row]) for row, it in enumerate(reports)
        }

    def _lines(
        self, games: WordGrid, rows: WordGrid, starts: WordGrid, lasts: WordGrid
    ) -> Iterator[Words]:
        """Play the games, and give each one's moves."""
        done = 0
        while done < len(games):
            moves = np.empty(self._longest + USUAL_PLIES * (len(games) - done), np.int64)
            count = self._record(games[done:], rows[done:], starts[done:], lasts[done:], moves)
            if count < 0:
                raise overrun(self._game)
            ends = rows[done : done + count, PLIES].cumsum().tolist()
            moves = moves[: ends[-1]].copy()
            yield from (moves[first:end] for first, end in pairwise([0, *ends]))
            done += count


def overrun(game: Game) -> InputError:
    problem = f"A game of {game} went on past its limit of {game.max_plies} plies."
    return InputError(f"{problem} {game.limits_cure}".strip())


@kernel
def _record(
    recorder: _Recorder,
    games: WordGrid,
    rows: WordGrid,
    starts: WordGrid,
    lasts: WordGrid,
    moves: Words,
) -> int:
    """Returns how many games it had room for, or -1 if one has overrun."""
    used = 0
    for index in range(len(games)):
        if used + len(recorder.played) > len(moves):
            return index
        entry = games[index]
        seed = loop.opening_seed(entry[loop.SEED], entry[loop.FIRST_GAME], recorder.rotation_length)
        recorder.start(starts[index], seed)
        copy_words(starts[index], entry[loop.START :])
        if (
            recorder.play_schedule(games[index : index + 1], rows[index : index + 1])
            == loop.OVERRUN
        ):
            return -1
        copy_words(lasts[index], recorder.state)
        copy_words(moves[used:], recorder.played[: rows[index, PLIES]])
        used += rows[index, PLIES]
    return len(games)
