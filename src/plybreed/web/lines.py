"""A game as the page holds it, a start and its moves, and what the page is shown of it."""

from collections import OrderedDict
from threading import Lock
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field

from plybreed.errors import InputError
from plybreed.games.board import Board
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.settings import Settings

MAX_PLIES = 2000
LINES_KEPT = 128

Text = Annotated[str, Field(max_length=250)]
Data = dict[str, Any]


class Body(Settings):
    """What a request holds. FastAPI warns of a model that is built late."""

    model_config = ConfigDict(defer_build=False)


class Line(Body):
    game: Text
    start: str | None = None
    moves: list[Text] = Field(default=[], max_length=MAX_PLIES)


class Replayed(NamedTuple):
    end: Position
    labels: tuple[str, ...]
    """Each move as people write it."""


class Lines:
    """Recent ones are kept, so that one more move costs one move."""

    def __init__(self) -> None:
        self._kept = OrderedDict[tuple[Game, str | None, tuple[str, ...]], Replayed]()
        self._lock = Lock()

    def replay(self, game: Game, line: Line) -> Replayed:
        moves = tuple(line.moves)
        for known in (len(moves), max(len(moves) - 1, 0), 0):
            if found := self._kept.get((game, line.start, moves[:known])):
                break
        position, labels = found or (game.position(line.start), ())
        for move in moves[known:]:
            position = position.played_on().play(move)
            labels = (*labels, position.describe_last_move())
        with self._lock:
            self._kept.pop((game, line.start, moves), None)
            self._kept[game, line.start, moves] = Replayed(position, labels)
            if len(self._kept) > LINES_KEPT:
                self._kept.popitem(last=False)
        return Replayed(position, labels)


def line_to(end: Position) -> Data:
    start, *rest = end.past()
    if any(position.last_move is None for position in rest):
        raise InputError(
            "It skips a turn or jumps to another position, which the page cannot show."
        )
    usual = start == end.game.position()
    moves = [position.last_move_name for position in rest]
    return {"game": end.game.title, "start": None if usual else str(start), "moves": moves}


def show_line(replayed: Replayed, ply: int | None) -> Data:
    """The position after so many plies, and the whole list of moves."""
    positions = replayed.end.past()
    position, first = positions[-1 if ply is None else min(ply, len(positions) - 1)], positions[0]
    number, sheet = first.game.move_number(first.state()), []
    for before, after, label in zip(positions, positions[1:], replayed.labels, strict=False):
        sheet.append(
            {"move": after.last_move_name, "label": label, "side": before.mover, "number": number}
        )
        number += before.mover == 1 and after.mover == 0
    return show_position(position) | {"sheet": sheet}


def show_position(position: Position) -> Data:
    game, board, outcome = position.game, position.board(), position.outcome
    state, codes = position.state(), position.move_codes().tolist()
    before, last = position.previous, position.last_move
    return {
        "text": str(position),
        "board": show_board(game, board),
        "sides": game.side_names,
        "mover": position.mover,
        "outcome": outcome and outcome._asdict(),
        "last": game.path(before.state(), last) if before and last is not None else [],
        "legal": [
            {
                "move": move,
                "label": game.describe_move(state, codes, code),
                "path": game.path(state, code),
            }
            for move, code in zip(position.legal_moves(), codes, strict=True)
        ],
    }


def show_board(game: Game, board: Board) -> Data:
    pieces = [
        {"at": at, **piece._asdict(), "owner": game.side_names[piece.side]}
        for at, piece in board.pieces.items()
    ]
    return {
        "width": board.width,
        "height": board.height,
        "chequered": board.chequered,
        "bottom": board.bottom_side,
        "numbers": [{"at": at, "name": name} for at, name in board.numbers.items()],
        "pieces": pieces,
    }
