"""A position as people see it, for whatever draws it."""

from typing import NamedTuple

Square = tuple[int, int]  # x from the left and y from the bottom, both from 0

CELL_PIXELS = 32
WOOD, INK = "#e3bd7a", "#4a3a1c"
SIDE_COLOURS = ("#1c1c1c", "#fafafa")


class Piece(NamedTuple):
    side: int
    symbol: str
    """One character that tells the piece and its side without colour."""
    glyph: str
    """One character that draws it, in its side's colour."""


class Board(NamedTuple):
    columns: list[str]
    """Labels, from the left."""
    rows: list[str]
    """Labels, from the bottom."""
    pieces: dict[Square, Piece]

    def svg(self) -> str:
        """A drawing whose unit is one cell, with a margin of one for the labels."""
        width, height = len(self.columns) + 1, len(self.rows) + 1
        shapes = [f'<rect width="{width}.3" height="{height}.3" fill="{WOOD}"/>']
        for x, label in enumerate(self.columns):
            shapes.append(_label(label, *self._centre((x, -1)), INK))
            shapes.extend(_cell(*self._centre((x, y))) for y in range(len(self.rows)))
        for y, label in enumerate(self.rows):
            shapes.append(_label(label, *self._centre((-1, y)), INK))
        shapes.extend(_disc(piece, *self._centre(at)) for at, piece in self.pieces.items())
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width}.3 {height}.3" '
            f'width="{width * CELL_PIXELS}" height="{height * CELL_PIXELS}" font-size="0.45" '
            f'font-family="sans-serif" text-anchor="middle">{"".join(shapes)}</svg>'
        )

    def _centre(self, square: Square) -> tuple[float, float]:
        return square[0] + 1.5, len(self.rows) - square[1] - 0.2


def _cell(x: float, y: float) -> str:
    return (
        f'<rect x="{x - 0.5:g}" y="{y - 0.5:g}" width="1" height="1" '
        f'fill="none" stroke="{INK}" stroke-width="0.02"/>'
    )


def _disc(piece: Piece, x: float, y: float) -> str:
    disc = f'<circle cx="{x:g}" cy="{y:g}" r="0.42" fill="{SIDE_COLOURS[piece.side]}"/>'
    return disc + _label(piece.symbol, x, y, SIDE_COLOURS[1 - piece.side])


def _label(text: str, x: float, y: float, colour: str) -> str:
    return f'<text x="{x:g}" y="{y + 0.16:g}" fill="{colour}">{text}</text>'
