"""A board in the terminal. Brackets mark squares, so nothing depends on colour alone."""

from collections.abc import Collection, Sequence
from itertools import product
from string import ascii_lowercase
from textwrap import indent
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from plybreed.games.board import Board, Piece, Square
from plybreed.games.game import Game
from plybreed.games.looks.fields import PALETTE
from plybreed.games.looks.fitting import Data, FittedLook
from plybreed.games.looks.readings import Reader
from plybreed.games.position import Position
from plybreed.records.transcript import write_returns

WOOD, DARK_WOOD, LINES = "on #d7af5f", "on #af875f", "#5f5f00"
DARK_PIECE, LIGHT_PIECE = "bold #000000", "bold #ffffff"
INKS = {PALETTE["yellow"]: "#ffff5f", PALETTE["orange"]: "#af5f00"}  # which would be lost on wood

RED_CARD, BLACK_CARD = "bold #d70000 on #ffffff", "bold #000000 on #ffffff"
CARD_WIDTH = 8


class Marks(NamedTuple):
    last_move: Collection[Square] = ()
    hint: Collection[Square] = ()


def dressed_board(position: Position, viewer: int | None = None) -> Board:
    """With what text can show of a look that a game's author has given, unless it draws itself."""
    game, seen = position.game, position.seen_by(viewer)
    board = game.board(seen)
    if not game.cell_words or game.look.frame.has_text:
        return board
    look, read = game.look, game.look.reader(seen)
    shown = [it for it in look.things if read(it.get("when", 1))]
    beside = [line for it in shown if (line := _describe_thing(look, it, read))]
    there = {tuple(it["square"]) for it in shown if "square" in it}
    if not there:
        return board._replace(picture="\n".join(beside) or board.picture)
    return board._replace(
        pieces={at: _dressed_piece(look, it) for at, it in board.pieces.items()},
        absent=set(product(range(board.width), range(board.height))) - there,
        bottom_side=look.declared.bottom,
        notes=beside if look.declared.things else (),
    )


def _dressed_piece(look: FittedLook, piece: Piece) -> Piece:
    """Without colour, a label needs its side's initial."""
    if piece.side is None:
        return piece
    drawn, side = look.pieces[look.frame.symbols.index(piece.symbol)], piece.side
    if look.declared.colours or drawn["side"] is None:
        colour = look.colours[side] if drawn["side"] is not None else drawn["colour"]
        piece = piece._replace(colour=INKS.get(colour := PALETTE.get(colour, colour), colour))
    if drawn["label"] in ("", piece.symbol):
        return piece
    initial = "" if drawn["side"] is None else look.names[side][0]
    return piece._replace(symbol=initial + drawn["label"], glyph=drawn["label"])


def _describe_thing(look: FittedLook, thing: Data, read: Reader) -> str:
    """A line for what lies beside the board, or nothing."""
    match thing["kind"]:
        case "note":
            parts = [read(thing["text"])]
        case "cards":
            parts = [*read(thing["cards"]), *[None] * max(read(thing["backs"]) or 0, 0)]
        case "dice":
            parts = [it for it in read(thing["faces"]) if it != 0]
        case "pile":
            parts = [read(thing["count"]), "face down"]
        case _:
            return ""
    text = " ".join("?" if it is None else str(it) for it in parts if it != "")
    owner = look.names[thing["side"]] if "side" in thing else ""
    title = read(thing.get("title", "")) or ("Dice" if thing["kind"] == "dice" else "")
    heading = ", ".join(str(it) for it in (owner, title) if it)
    return f"{heading}: {text}" if heading and text else text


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
    for line in [*lines, *(Text(f"  {it}") for it in board.notes)]:
        console.print(line, soft_wrap=True)


def by_side(game: Game, numbers: Sequence[float]) -> str:
    """Such as scores, each after its side's name."""
    names = game.look.typed_names if game.players > 1 else [""]
    texts = (f"{name} {write_returns([it])}" for name, it in zip(names, numbers, strict=False))
    return ", ".join(texts).strip()


def _cell_width(board: Board) -> int:
    """Between its brackets. A hexagon's is even, so that a row can be shifted by half a cell."""
    texts = [*map(str, board.counts.values()), *(it.symbol for it in board.pieces.values())]
    width = max(map(len, texts), default=1)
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
    if square in board.absent:
        plain, glyph, ink = " ", " ", LINES
    elif piece := board.pieces.get(square):
        plain, glyph, ink = piece.symbol, piece.glyph, LIGHT_PIECE if piece.light else DARK_PIECE
        ink = f"bold {piece.colour}" if piece.colour else ink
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
