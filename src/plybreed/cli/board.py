"""A board in the terminal. Brackets mark squares, so nothing depends on colour alone."""

from collections.abc import Collection, Sequence
from string import ascii_lowercase
from textwrap import indent
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from plybreed.games.board import Board, Square
from plybreed.games.game import Game
from plybreed.records.transcript import write_returns

WOOD, DARK_WOOD, LINES = "on #d7af5f", "on #af875f", "#5f5f00"
DARK_PIECE, LIGHT_PIECE = "bold #000000", "bold #ffffff"

RED_CARD, BLACK_CARD = "bold #d70000 on #ffffff", "bold #000000 on #ffffff"
CARD_WIDTH = 8


class Marks(NamedTuple):
    last_move: Collection[Square] = ()
    hint: Collection[Square] = ()


def print_board(console: Console, board: Board, marks: Marks, viewer: int | None = None) -> None:
    """Draw the board from `viewer`'s side. Where squares have numbers, a key stands beside it."""
    if board.picture:
        console.print(Text(indent(board.picture, "  ")), soft_wrap=True)
        return
    coloured = (
        bool(console.color_system) and not console.no_color and not console.options.ascii_only
    )
    turned = viewer is not None and board.bottom_side == 1 - viewer
    columns, rows = (
        range(board.width)[:: -1 if turned else 1],
        range(board.height)[:: 1 if turned else -1],
    )
    if board.labels:
        _print_table(console, board, marks, rows)
        return
    lines, width = [], _cell_width(board)
    for y in rows:
        cells = [_cell(board, (x, y), marks, coloured, width) for x in columns]
        if board.numbers:
            key = "".join(f"{board.numbers.get((x, y), ''):>2} " for x in columns)
            lines.append(Text.assemble("  ", *cells, (f"    {key.rstrip()}", "dim")))
        else:
            number = f"{_slant(board, y)}{y + 1:>3} "
            lines.append(Text.assemble((number, "dim"), *cells, (f" {y + 1}", "dim")))
    if not board.numbers:
        letters = "     " + "  ".join(ascii_lowercase[x].rjust(width) for x in columns)
        above, below = (Text(_slant(board, y) + letters, "dim") for y in (board.height, -1))
        lines = [above, *lines, below]
    for line in lines:
        console.print(line, soft_wrap=True)


def by_side(game: Game, numbers: Sequence[float]) -> str:
    """Such as scores, each after its side's name."""
    names = game.side_names if game.players > 1 else [""]
    texts = (f"{name} {write_returns([it])}" for name, it in zip(names, numbers, strict=False))
    return ", ".join(texts).strip()


def _cell_width(board: Board) -> int:
    """Between its brackets. A hexagon's is even, so that a row can be shifted by half a cell."""
    width = max((len(str(count)) for count in board.counts.values()), default=1)
    return width + width % 2 if board.hexagonal else width


def _slant(board: Board, row: int) -> str:
    return " " * ((row + 1) * (_cell_width(board) // 2 + 1)) if board.hexagonal else ""


def _print_table(console: Console, board: Board, marks: Marks, rows: range) -> None:
    """Cards are shown as they are typed."""
    for y in rows:
        squares = [(x, y) for x in range(board.width)]
        if any(labels := [board.labels.get(at, "") for at in squares]):
            line = "".join(label.ljust(CARD_WIDTH) for label in labels)
            console.print(Text(f"  {line.rstrip()}", "dim"), soft_wrap=True)
        console.print(Text.assemble("  ", *(_card(board, at, marks) for at in squares)), end="\n\n")
    console.print(Text(f"  {'.  '.join(board.notes)}."), soft_wrap=True)


def _card(board: Board, square: Square, marks: Marks) -> Text:
    if (card := board.pieces.get(square)) is None:
        return Text(" " * CARD_WIDTH)
    left, right = "<>" if square in marks.hint else "[]"
    face = left + card.symbol + right
    return Text.assemble(
        (face, RED_CARD if card.light else BLACK_CARD), " " * (CARD_WIDTH - len(face))
    )


def _cell(board: Board, square: Square, marks: Marks, coloured: bool, width: int) -> Text:
    left, right = "<>" if square in marks.hint else "[]" if square in marks.last_move else "  "
    if piece := board.pieces.get(square):
        plain, glyph, ink = piece.symbol, piece.glyph, LIGHT_PIECE if piece.light else DARK_PIECE
    elif square in board.counts:
        plain, glyph, ink = str(board.counts[square]), str(board.counts[square]), DARK_PIECE
    else:
        unused = bool(board.numbers) and square not in board.numbers
        plain, glyph, ink = " " if unused else ".", " " if board.chequered else "·", LINES
    if not coloured:
        return Text(left + plain.rjust(width) + right)
    centre = glyph.rjust(width), ink
    edge = "bold #005f00" if square in marks.hint else "bold #af0000"
    return Text.assemble(
        (left, edge), centre, (right, edge), style=DARK_WOOD if board.is_dark(square) else WOOD
    )
