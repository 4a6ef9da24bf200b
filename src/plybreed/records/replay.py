"""Playing a transcript's moves by the rules."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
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
    position: Position | None
    """The last, whose past is the game. None if it has no start that could be read."""
    error: str | None = None
    misfit: bool = False
    """Whether the error is a start or a move that the game's rules do not allow."""
    notes: Sequence[str] = ()
    """On what was dropped from its set-up positions."""

    @property
    def plies(self) -> int:
        return sum(it.last_move is not None or bool(it.last_move_name) for it in self.positions())

    def positions(self) -> list[Position]:
        return self.position.past() if self.position else []

    @property
    def names(self) -> list[str]:
        """By side."""
        tags = player_tags(self.position.game if self.position else None)
        return [self.transcript.tag(tag) or "?" for tag in tags]

    @property
    def result(self) -> str:
        """As the file has it, or else as the board shows it. Past a plain duel, the returns."""
        if self.position and not self.position.game.is_plain_duel and (returns := self.returns):
            return write_returns(returns)
        return self._pgn_result

    @property
    def first_score(self) -> float | None:
        """For the side that starts a duel, if the result is known."""
        return FIRST_SCORES.get(self._pgn_result.replace(" ", ""))

    @property
    def returns(self) -> Returns | None:
        """Each side's, as the file has them, or else as the board shows them."""
        if self.position is None:
            return None
        if (game := self.position.game).is_plain_duel:
            score = self.first_score
            return None if score is None else (2 * score - 1, 1 - 2 * score)
        outcome = None if self.error else self.position.outcome
        return _stated_returns(self.transcript, game) or (outcome.returns if outcome else None)

    @property
    def _pgn_result(self) -> str:
        for given in (self.transcript.tag("Result").translate(PLAIN), self.transcript.terminator):
            if given not in ("", "?", UNKNOWN_RESULT):
                return given
        if self.position and not self.error:
            return PlayedGame.by_the_rules(self.position).pgn_result
        return UNKNOWN_RESULT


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
        with gathering_notes() as notes:
            attempts.append(_replay_as(number, transcript, game)._replace(notes=notes))
        if not attempts[-1].misfit:
            return attempts[-1]
    return max(attempts, key=lambda attempt: len(attempt.positions()))


def _replay_as(number: int, transcript: Transcript, game: Game) -> Record:
    try:
        readings = [game.position(transcript.tag("FEN") or None)]
    except InputError as error:
        return Record(number, transcript, None, f"Its FEN: {error}", misfit=True)
    doubt = None  # the last position that is certain, and what is not, while readings are several
    for move in transcript.moves:
        before, faults = readings[0], list[InputError]()
        readings = [after for each in readings for after in _follow(each, move, faults)]
        if not readings:
            return Record(number, transcript, before, _at_move(before, faults[0]), misfit=True)
        if len(readings) > MAX_READINGS:
            break
        readings = list(dict.fromkeys(readings)) if len(readings) > 1 else readings
        doubt = (doubt or (before, faults[0])) if len(readings) > 1 else None
    if len(readings) > 1:
        certain, fault = doubt or (before, faults[0])
        return Record(number, transcript, certain, _at_move(certain, fault))
    return Record(
        number, transcript, readings[0], transcript.fault or _fault_in_returns(transcript, game)
    )


def _follow(position: Position, move: str | SetUp, faults: list[InputError]) -> Iterator[Position]:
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
    game, last_mover = positions[0].game, None
    number = game.move_number(positions[0].state())
    shares_numbers = (by_turns or game.has_chance) and game.players > 1
    for position in positions:
        if position.mover != CHANCE:
            if last_mover is not None:
                number += position.mover < last_mover if shares_numbers else position.mover == 0
            last_mover = position.mover
        yield number


def numbering(number: int, mover: int) -> str:
    """What stands before a move in a file."""
    return f"{number}..." if mover > 0 else f"{number}."
