"""A position as people see it, for whatever draws it."""

import re
from collections.abc import Mapping
from html import escape
from string import ascii_lowercase
from types import MappingProxyType
from typing import NamedTuple

Square = tuple[int, int]  # x from the left and y from the bottom, both from 0

CELL_PIXELS = 36
LIGHT_WOOD, DARK_WOOD, INK = "#e3bd7a", "#b5854b", "#4a3a1c"
DARK_PIECE, LIGHT_PIECE = "#1c1c1c", "#fafafa"
DISC = "●"


class Piece(NamedTuple):
    side: int
    symbol: str
    """One character that tells the piece and its side without colour."""
    glyph: str
    """One character that draws it, in its colour."""
    light: bool
    figure: str = ""
    """The name of the chess piece that draws it, where it is not a disc."""


class Board(NamedTuple):
    width: int
    height: int
    pieces: Mapping[Square, Piece]
    chequered: bool = False
    numbers: Mapping[Square, str] = MappingProxyType({})
    """The squares' names, in a game that does not name them by column and row."""
    bottom_side: int | None = None
    """The side that sits at the bottom, in a game where the other would turn the board round."""

    def name(self, square: Square) -> str:
        return self.numbers[square] if self.numbers else square_name(square)

    def is_dark(self, square: Square) -> bool:
        return self.chequered and sum(square) % 2 == 0

    def svg(self) -> str:
        """A drawing whose unit is one cell, with a margin for the labels."""
        width, height = self.width + 1.2, self.height + 1.2
        shapes = [
            f'<rect x="-1.1" y="-1.1" width="{width}" height="{height}" fill="{LIGHT_WOOD}"/>'
        ]
        shapes += [self._cell((x, y)) for x in range(self.width) for y in range(self.height)]
        if self.numbers:
            shapes += [self._label(number, at, 0.3, INK) for at, number in self.numbers.items()]
        else:
            shapes += [
                self._label(ascii_lowercase[x], (x, -0.8), 0.35, INK) for x in range(self.width)
            ]
            shapes += [self._label(str(y + 1), (-0.8, y), 0.35, INK) for y in range(self.height)]
        shapes += [self._piece(piece, at) for at, piece in self.pieces.items()]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.1 -1.1 {width} {height}" '
            f'width="{width * CELL_PIXELS:.0f}" height="{height * CELL_PIXELS:.0f}" '
            f'font-family="sans-serif" text-anchor="middle">{"".join(shapes)}</svg>'
        )

    def _cell(self, square: Square) -> str:
        x, y = square[0], self.height - 1 - square[1]
        return (
            f'<rect x="{x - 0.5}" y="{y - 0.5}" width="1" height="1" stroke="{INK}" '
            f'stroke-width="0.02" fill="{DARK_WOOD if self.is_dark(square) else LIGHT_WOOD}"/>'
        )

    def _piece(self, piece: Piece, square: Square) -> str:
        fill, ink = (LIGHT_PIECE, DARK_PIECE) if piece.light else (DARK_PIECE, LIGHT_PIECE)
        disc = (
            f'<circle cx="{square[0]}" cy="{self.height - 1 - square[1]}" r="0.43" fill="{fill}"/>'
        )
        return disc if piece.glyph == DISC else disc + self._label(piece.glyph, square, 0.7, ink)

    def _label(self, text: str, at: tuple[float, float], size: float, colour: str) -> str:
        """Browsers round tiny font sizes, so the text is drawn large and scaled down."""
        place = (
            f"translate({at[0]:g} {self.height - 1 - at[1] + 0.35 * size:g}) scale({size / 20:g})"
        )
        return f'<text transform="{place}" font-size="20" fill="{colour}">{escape(text)}</text>'


def square_name(square: Square) -> str:
    return f"{ascii_lowercase[square[0]]}{square[1] + 1}"


def compress_row(cells: str) -> str:
    """A row as FEN writes it, with a number for each run of dots."""
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), cells)


def expand_row(row: str) -> str:
    return re.sub(r"[0-9]{1,3}", lambda gap: "." * int(gap[0]), row)
