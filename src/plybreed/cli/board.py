"""A board in the terminal. Brackets mark squares, so nothing depends on colour alone."""

from collections.abc import Collection
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from plybreed.games.board import Board, Square

WOOD, LINES = "on #d7af5f", "#875f00"
SIDE_STYLES = ("bold #000000", "bold #ffffff")


class Marks(NamedTuple):
    last_move: Collection[Square] = ()
    hint: Collection[Square] = ()


def print_board(console: Console, board: Board, marks: Marks) -> None:
    coloured = (
        bool(console.color_system) and not console.no_color and not console.options.ascii_only
    )
    margin = max(map(len, board.rows)) + 1
    letters = Text(" " * (margin + 1) + "".join(f" {label} " for label in board.columns), "dim")
    lines = [letters]
    for y, label in reversed(list(enumerate(board.rows))):
        cells = (_cell(board, (x, y), marks, coloured) for x in range(len(board.columns)))
        lines.append(Text.assemble((f"{label:>{margin}} ", "dim"), *cells, (f" {label}", "dim")))
    console.print(Text("\n").join([*lines, letters]), soft_wrap=True)


def _cell(board: Board, square: Square, marks: Marks, coloured: bool) -> Text:
    left, right = "<>" if square in marks.hint else "[]" if square in marks.last_move else "  "
    piece = board.pieces.get(square)
    if not coloured:
        return Text(left + (piece.symbol if piece else ".") + right)
    centre = (piece.glyph, SIDE_STYLES[piece.side]) if piece else ("·", LINES)
    edge = "bold #005f00" if square in marks.hint else "bold #af0000"
    return Text.assemble((left, edge), centre, (right, edge), style=WOOD)
