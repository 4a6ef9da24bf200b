"""A game as the page holds it, a start and its moves, and what the page is shown of it."""

import hmac
import secrets
from collections import OrderedDict
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field

from plybreed.games.board import Board
from plybreed.games.dice import awaits_roll, before_last_rolls, next_roll, touched_lately
from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.native import MAX_SEED
from plybreed.records.replay import move_numbers
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.support.writing import write_safely

MAX_PLIES = 2000
LINES_KEPT = 128
HIDDEN_ROLL = "?"  # stands in a line for a roll that its viewer may not see

Text = Annotated[str, Field(max_length=250)]
Data = dict[str, Any]


class Body(Settings):
    """What a request holds. FastAPI warns of a model that is built late."""

    model_config = ConfigDict(defer_build=False)


class Line(Body):
    game: Text
    start: str | None = None
    moves: list[Text] = Field(default=[], max_length=MAX_PLIES)
    deal: Text = ""
    """This stands for any dice, and any hidden start, which only the server can work out."""
    viewer: int | None = Field(default=None, ge=0, le=1)
    """The side that the page shows it to, or None to show everything. Each has other deals."""

    def hides_mover(self, position: Position) -> bool:
        return position.game.hides_information and self.viewer not in (None, position.mover)

    def hides_roll(self, position: Position) -> bool:
        return self.hides_mover(position) and awaits_roll(position)


class Replayed(NamedTuple):
    end: Position
    labels: tuple[str, ...]
    """Each move as people write it."""
    notes: list[str]
    """On what was dropped from the start."""


class Lines:
    """Recent ones are kept, so that one more move costs one move."""

    def __init__(self, key_file: Path) -> None:
        """The key to the deals is kept in a file, so that a game outlasts the server."""
        self._kept = OrderedDict[tuple[Game, str | None, int, tuple[str, ...]], Replayed]()
        self._lock, self._key_file = Lock(), key_file

    def replay(self, game: Game, line: Line) -> Replayed:
        moves, seed = tuple(line.moves), self._seed_of(line) if game.hides_information else 0
        for known in (len(moves), max(len(moves) - 1, 0), 0):
            if found := self._kept.get((game, line.start, seed, moves[:known])):
                break
        with gathering_notes() as new:
            position, labels, notes = found or (game.position(line.start, seed=seed), (), new)
        for move in moves[known:]:
            position, label = _follow(line, position, move, seed)
            labels = (*labels, label)
        with self._lock:
            self._kept.pop((game, line.start, seed, moves), None)
            self._kept[game, line.start, seed, moves] = replayed = Replayed(position, labels, notes)
            if len(self._kept) > LINES_KEPT:
                self._kept.popitem(last=False)
        return replayed

    def rolls(self, game: Game, line: Line) -> list[str]:
        """Those that are due at the line's end. Taking one back does not change it."""
        position, rolls = self.replay(game, line).end, list[str]()
        while awaits_roll(position) and len(rolls) < MAX_PLIES:
            roll = next_roll(position, self._seed_of(line))
            rolls.append(HIDDEN_ROLL if line.hides_roll(position) else roll)
            position = position.play(roll)
        return rolls

    def _seed_of(self, line: Line) -> int:
        with self._lock:
            if not self._key_file.exists():
                write_safely(self._key_file, secrets.token_hex())
        message = ascii((line.deal, line.viewer)).encode()
        return (
            int.from_bytes(hmac.digest(self._key_file.read_bytes(), message, "sha256")) & MAX_SEED
        )


def _follow(line: Line, position: Position, move: str, seed: int) -> tuple[Position, str]:
    """The next position, and the move's label."""
    if line.hides_roll(position):
        if move != HIDDEN_ROLL:
            raise InputError("A hidden roll cannot be chosen.")
        return position.play(next_roll(position, seed)), HIDDEN_ROLL
    if line.hides_mover(position) and move not in position.legal_moves():
        raise InputError("That move is not the other side's.")  # and no more is said
    position = position.played_on().play(move)
    return position, position.describe_last_move()


def line_to(end: Position) -> Data:
    start, *rest = end.past()
    if any(position.last_move is None for position in rest):
        raise InputError(
            "It skips a turn or jumps to another position, which the page cannot show."
        )
    usual = start == end.game.position() and not end.game.hides_information  # or it is dealt anew
    text = None if usual else start.source or str(start)
    moves = [position.last_move_name for position in rest]
    return {"game": end.game.title, "start": text, "moves": moves}


def show_line(replayed: Replayed, line: Line, ply: int | None) -> Data:
    """The position after so many plies, and the whole list of moves."""
    positions = replayed.end.past()
    position, first = positions[-1 if ply is None else min(ply, len(positions) - 1)], positions[0]
    numbers = move_numbers(positions, by_turns=True)
    sheet = [
        {
            "move": HIDDEN_ROLL if line.hides_roll(before) else after.last_move_name,
            "label": label,
            "caption": _caption(line, before, after),
            "side": before.mover,
            "number": number,
        }
        for before, after, label, number in zip(
            positions, positions[1:], replayed.labels, numbers, strict=False
        )
    ]
    may_tell = line.viewer is None or not first.game.hides_information
    told = {"notes": replayed.notes * may_tell, "rolls": before_last_rolls(position)[1] * may_tell}
    whole = {"sheet": sheet, "ended": replayed.end.outcome is not None}
    return show_position(position, line) | whole | told


def _caption(line: Line, before: Position, after: Position) -> str:
    if after.last_move is None or line.hides_roll(before):
        return ""
    return before.game.caption(before.state(), after.last_move)


def show_position(position: Position, line: Line) -> Data:
    game, board, outcome = position.game, position.board(line.viewer), position.outcome
    state, codes = position.state(), position.move_codes().tolist()
    legal = () if line.hides_mover(position) else zip(position.legal_moves(), codes, strict=True)
    return {
        "text": str(position) if line.viewer is None else position.view(line.viewer),
        "board": show_board(game, board),
        "sides": game.side_names,
        "mover": position.mover,
        "outcome": outcome and outcome._asdict(),
        "last": touched_lately(position),
        "legal": [
            {
                "move": move,
                "label": game.describe_move(state, codes, code),
                "caption": game.caption(state, code),
                "path": paths[0],
                "other_paths": paths[1:],
            }
            for move, code in legal
            for paths in [game.paths(state, code)]
        ],
    }


def show_board(game: Game, board: Board) -> Data:
    pieces = [
        {
            "at": at,
            **piece._asdict(),
            "owner": "" if piece.side is None else game.side_names[piece.side],
        }
        for at, piece in board.pieces.items()
    ]
    return {
        "width": board.width,
        "height": board.height,
        "chequered": board.chequered,
        "bottom": board.bottom_side,
        "numbers": [{"at": at, "name": name} for at, name in board.numbers.items()],
        "labels": [{"at": at, "name": name} for at, name in board.labels.items()],
        "notes": board.notes,
        "hexagonal": board.hexagonal,
        "counts": [{"at": at, "count": count} for at, count in board.counts.items()],
        "picture": board.picture,
        "pieces": pieces,
    }
