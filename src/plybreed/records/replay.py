"""Playing a transcript's moves by the rules."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.native import Words
from plybreed.records.following import follow
from plybreed.records.scanner import PLAIN
from plybreed.records.transcript import (
    FIRST_SCORES,
    UNKNOWN_RESULT,
    PlayedGame,
    Returns,
    SetUp,
    Transcript,
    player_tags,
    write_returns,
)
from plybreed.support.errors import AmbiguousMoveError, InputError, quote

NULL_MOVES = ("--", "Z0", "@@@@")
MAX_READINGS = 32  # of ambiguous moves, followed side by side until later moves decide


class Record(NamedTuple):
    """A game from a file, as far as it could be played."""

    number: int
    transcript: Transcript
    course: Course | None
    """None if it has no start that could be read."""
    error: str | None = None
    misfit: bool = False
    """Whether the error is a start or a move that the game's rules do not allow."""
    notes: Sequence[str] = ()
    """On what was dropped from its set-up positions."""

    @property
    def game(self) -> Game | None:
        return self.course.game if self.course else None

    @property
    def position(self) -> Position | None:
        """The last, whose past is the game."""
        return self.course.position if self.course else None

    @property
    def plies(self) -> int:
        if not (course := self.course):
            return 0
        return len(course.moves) - len([it for it in course.jumps.values() if not it.name])

    def positions(self) -> list[Position]:
        return self.course.position.past() if self.course else []

    @property
    def names(self) -> list[str]:
        """By side."""
        return [self.transcript.tag(tag) or "?" for tag in player_tags(self.game)]

    @property
    def result(self) -> str:
        """As the file has it, or else as the board shows it. Past a plain duel, the returns."""
        if self.course and not self.course.game.is_plain_duel and (returns := self.returns):
            return write_returns(returns)
        return self._pgn_result

    @property
    def first_score(self) -> float | None:
        """For the side that starts a duel, if the result is known."""
        return first_score(self._pgn_result)

    @property
    def returns(self) -> Returns | None:
        """Each side's, as the file has them, or else as the board shows them."""
        if self.course is None:
            return None
        if (game := self.course.game).is_plain_duel:
            score = self.first_score
            return None if score is None else (2 * score - 1, 1 - 2 * score)
        if stated := _stated_returns(self.transcript, game):
            return stated
        outcome = None if self.error else self.course.outcome
        return outcome.returns if outcome else None

    @property
    def _pgn_result(self) -> str:
        if stated := stated_result(self.transcript):
            return stated
        if self.course and not self.error:
            return PlayedGame.by_the_rules(self.course).pgn_result
        return UNKNOWN_RESULT


def stated_result(transcript: Transcript) -> str:
    """It is empty unless the file tells it."""
    tag = transcript.tag("Result")
    for given in (tag if tag.isascii() else tag.translate(PLAIN), transcript.terminator):
        if given not in ("", "?", UNKNOWN_RESULT):
            return given
    return ""


def first_score(result: str) -> float | None:
    return FIRST_SCORES.get(result.replace(" ", ""))


def _stated_returns(transcript: Transcript, game: Game) -> Returns | None:
    with suppress(ValueError):
        returns = tuple(map(float, transcript.tag("Returns").split()))
        if len(returns) == game.players and all(map(math.isfinite, returns)):
            return returns
    return None


def _fault_in_returns(transcript: Transcript, game: Game) -> str | None:
    text = "" if game.is_plain_duel else transcript.tag("Returns")
    if text and not _stated_returns(transcript, game):
        return f"Its Returns, {quote(text)}, are not {game.players} numbers, one for each side."
    return None


def replay(number: int, transcript: Transcript, games: Sequence[Game]) -> Record:
    """The record in the first of `games` that it fits, or else in the one that got furthest."""
    attempts = []
    for game in games:
        if transcript.course and transcript.course.game is game:
            return _whole(number, transcript, transcript.course)
        with gathering_notes() as notes:
            attempts.append(_replay_as(number, transcript, game)._replace(notes=notes))
        if not attempts[-1].misfit:
            return attempts[-1]
    return max(attempts, key=lambda attempt: len(attempt.positions()))


def _replay_as(number: int, transcript: Transcript, game: Game) -> Record:
    try:
        start = game.position(transcript.tag("FEN") or None)
    except InputError as error:
        return Record(number, transcript, None, f"Its FEN: {error}", misfit=True)
    if course := follow(transcript, start):
        return _whole(number, transcript, course)
    return _replay_readings(number, transcript, start)


def _whole(number: int, transcript: Transcript, course: Course) -> Record:
    fault = transcript.fault or _fault_in_returns(transcript, course.game)
    return Record(number, transcript, course, fault)


def _replay_readings(number: int, transcript: Transcript, start: Position) -> Record:
    """For a game with a move that is wrong, ambiguous, or none of the rules'."""

    def up_to(position: Position, fault: InputError, misfit: bool) -> Record:
        course = Course.leading_to(position)
        return Record(number, transcript, course, _at_move(position, fault), misfit)

    readings = [start]
    doubt = None  # the last position that is certain, and what is not, while readings are several
    for move in transcript.moves:
        before, faults = readings[0], list[InputError]()
        readings = [after for each in readings for after in _positions_after(each, move, faults)]
        if not readings:
            return up_to(before, faults[0], misfit=True)
        if len(readings) > MAX_READINGS:
            break
        readings = list(dict.fromkeys(readings)) if len(readings) > 1 else readings
        doubt = (doubt or (before, faults[0])) if len(readings) > 1 else None
    if len(readings) > 1:
        return up_to(*(doubt or (before, faults[0])), misfit=False)
    return _whole(number, transcript, Course.leading_to(readings[0]))


def _positions_after(
    position: Position, move: str | SetUp, faults: list[InputError]
) -> Iterator[Position]:
    """Each position that a written move could lead to."""
    position, game = position.played_on(), position.game
    try:
        if isinstance(move, SetUp):
            yield position.jump(game.position(move.position).state(), "")
        elif move in NULL_MOVES and move not in position.legal_moves():
            yield position.jump(game.after_null_move(position.state()), NULL_MOVES[0])
        else:
            yield position.play(move)
    except AmbiguousMoveError as error:
        faults.append(error)
        yield from map(position.play, error.choices)
    except InputError as error:
        faults.append(error)


def _at_move(position: Position, fault: InputError) -> str:
    *_, number = move_numbers(position.past())
    return f"Move {number}, {position.game.mover_name(position.mover)}: {fault}"


def move_numbers(positions: Sequence[Position], by_turns: bool = False) -> Iterator[int]:
    """The number of the move that is due in each of a game's positions.

    `by_turns`, and always with dice, a side's moves in a row share one. A roll starts no new one.
    """
    movers = [position.mover for position in positions]
    return numbers_by_mover(positions[0].game, positions[0].state(), movers, by_turns)


def numbers_by_mover(
    game: Game, start: Words, movers: Iterable[int], by_turns: bool = False
) -> Iterator[int]:
    """As `move_numbers`, from who moves in each position."""
    number, last_mover = game.move_number(start), None
    shares_numbers = (by_turns or game.has_chance) and game.players > 1
    for mover in movers:
        if mover != CHANCE:
            if last_mover is not None:
                number += mover < last_mover if shares_numbers else mover == 0
            last_mover = mover
        yield number


def numbering(number: int, mover: int) -> str:
    """What stands before a move in a file."""
    return f"{number}..." if mover > 0 else f"{number}."
