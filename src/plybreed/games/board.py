"""A position as people see it, for whatever draws it."""

import re
from collections.abc import Collection, Mapping, Sequence
from html import escape
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

Square = tuple[int, int]  # x from the left and y from the bottom, both from 0

CELL_PIXELS, LETTER_PIXELS, LINE_PIXELS = 36, 10, 20
HEX_ROW = 3**0.5 / 2  # from one row of hexagons to the next, in cells
HEX_CORNERS = [(0, -2), (0.5, -1), (0.5, 1), (0, 2), (-0.5, 1), (-0.5, -1)]  # y in thirds of that
LIGHT_WOOD, DARK_WOOD, INK = "#e3bd7a", "#b5854b", "#4a3a1c"
DARK_PIECE, LIGHT_PIECE = "#1c1c1c", "#fafafa"
FELT, RED_INK, CARD_BACK = "#1f6b4a", "#c01c28", "#27408b"
DISC = "●"
CARD, BACK = "card", "back"  # figures


class Piece(NamedTuple):
    side: int | None
    """None if it is nobody's, or if that is hidden."""
    symbol: str
    """A character or two that tell the piece and its side without colour."""
    glyph: str
    """What draws it, in its colour."""
    light: bool
    """Of a card, that it is red."""
    figure: str = ""
    """CARD, BACK, or the name of the chess piece that draws it, where it is not a disc."""
    colour: str = ""
    """As `#rrggbb`, where a look gives it one."""


class Board(NamedTuple):
    width: int
    height: int
    pieces: Mapping[Square, Piece]
    chequered: bool = False
    numbers: Mapping[Square, str] = {}
    """The squares' names, in a game that does not name them by column and row."""
    bottom_side: int | None = None
    """The side that sits at the bottom, in a game where the other would turn the board round."""
    labels: Mapping[Square, str] = {}
    """What lies where, in a card game. That has no squares or coordinates to draw."""
    notes: Sequence[str] = ()
    """What else a person must know, such as the score."""
    hexagonal: bool = False
    """Each row lies half a cell to the right of the one below, and so a cell touches six."""
    counts: Mapping[Square, int] = {}
    """The number in each cell, in a game whose cells hold numbers."""
    picture: str = ""
    """The game's own drawing, as lines of text for a fixed-width font."""
    absent: Collection[Square] = ()
    """The squares that are no part of the game."""

    def name(self, square: Square) -> str:
        return self.numbers[square] if self.numbers else square_name(square)

    def is_dark(self, square: Square) -> bool:
        return self.chequered and sum(square) % 2 == 0

    def svg(self) -> str:
        """A drawing whose unit is one cell, with a margin for the labels."""
        if self.picture:
            return _picture_svg(self.picture)
        right, bottom = self._centre((self.width - 1, self.height - 1))[0], self._centre((0, 0))[1]
        width, height = round(right + 2.2, 3), round(bottom + 2.2, 3)
        ground, scale = (FELT, 2 * CELL_PIXELS) if self.labels else (LIGHT_WOOD, CELL_PIXELS)
        shapes = [f'<rect x="-1.1" y="-1.1" width="{width}" height="{height}" fill="{ground}"/>']
        shapes += self._card_labels() if self.labels else self._squares()
        shapes += [self._piece(piece, at) for at, piece in self.pieces.items()]
        shapes += [self._count(count, at) for at, count in self.counts.items()]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.1 -1.1 {width} {height}" '
            f'width="{width * scale:.0f}" height="{height * scale:.0f}" '
            f'font-family="sans-serif" text-anchor="middle">{"".join(shapes)}</svg>'
        )

    def _centre(self, at: tuple[float, float]) -> tuple[float, float]:
        """In the drawing, where y runs downwards."""
        x, down = at[0], self.height - 1 - at[1]
        return (x + at[1] / 2, down * HEX_ROW) if self.hexagonal else (x, down)

    def _squares(self) -> list[str]:
        shapes = [self._cell((x, y)) for x in range(self.width) for y in range(self.height)]
        if self.numbers:
            return shapes + [self._label(name, at, 0.3, INK) for at, name in self.numbers.items()]
        shapes += [self._label(ascii_lowercase[x], (x, -0.8), 0.35, INK) for x in range(self.width)]
        return shapes + [self._label(str(y + 1), (-0.8, y), 0.35, INK) for y in range(self.height)]

    def _card_labels(self) -> list[str]:
        texts = {(x, y + 0.5): text for (x, y), text in self.labels.items()}
        notes = self._label(" · ".join(self.notes), (self.width / 2 - 1, -0.8), 0.22, LIGHT_PIECE)
        return [notes, *(self._label(text, at, 0.16, LIGHT_PIECE) for at, text in texts.items())]

    def _card(self, card: Piece, square: Square) -> str:
        x, y = square[0] - 0.32, self.height - 1.4 - square[1]
        return (
            f'<rect x="{x:g}" y="{y:g}" width="0.64" height="0.8" rx="0.06" '
            f'fill="{CARD_BACK if card.figure == BACK else LIGHT_PIECE}"/>'
        ) + self._label(card.glyph, square, 0.28, RED_INK if card.light else DARK_PIECE)

    def _count(self, count: int, square: Square) -> str:
        return self._label(str(count), square, min(0.55, 1.4 / len(str(count))), DARK_PIECE)

    def _cell(self, square: Square) -> str:
        x, y = self._centre(square)
        if self.hexagonal:
            corners = " ".join(f"{x + dx:g},{y + dy * HEX_ROW / 3:g}" for dx, dy in HEX_CORNERS)
            return (
                f'<polygon points="{corners}" stroke="{INK}" stroke-width="0.02" '
                f'fill="{LIGHT_WOOD}"/>'
            )
        return (
            f'<rect x="{x - 0.5}" y="{y - 0.5}" width="1" height="1" stroke="{INK}" '
            f'stroke-width="0.02" fill="{DARK_WOOD if self.is_dark(square) else LIGHT_WOOD}"/>'
        )

    def _piece(self, piece: Piece, square: Square) -> str:
        if piece.figure in (CARD, BACK):
            return self._card(piece, square)
        fill, ink = (LIGHT_PIECE, DARK_PIECE) if piece.light else (DARK_PIECE, LIGHT_PIECE)
        x, y = self._centre(square)
        disc = f'<circle cx="{x:g}" cy="{y:g}" r="0.43" fill="{fill}"/>'
        return disc if piece.glyph == DISC else disc + self._label(piece.glyph, square, 0.7, ink)

    def _label(self, text: str, at: tuple[float, float], size: float, colour: str) -> str:
        """Browsers round tiny font sizes, so the text is drawn large and scaled down."""
        x, y = self._centre(at)
        place = f"translate({x:g} {y + 0.35 * size:g}) scale({size / 20:g})"
        return f'<text transform="{place}" font-size="20" fill="{colour}">{escape(text)}</text>'


def _picture_svg(picture: str) -> str:
    lines = picture.splitlines()
    width, height = LETTER_PIXELS * (max(map(len, lines)) + 2), LINE_PIXELS * (len(lines) + 1)
    texts = (
        f'<text x="{LETTER_PIXELS}" y="{LINE_PIXELS * row + 4}">{escape(line)}</text>'
        for row, line in enumerate(lines, 1)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="16" '
        f'xml:space="preserve" fill="{DARK_PIECE}">'
        f'<rect width="100%" height="100%" fill="{LIGHT_WOOD}"/>{"".join(texts)}</svg>'
    )


def square_name(square: Square) -> str:
    return f"{ascii_lowercase[square[0]]}{square[1] + 1}"


def bits_of(words: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Their last axis becomes the bits of its words, from the lowest of the first."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, bitorder="little")


def plain_punctuation(text: str) -> str:
    """Undo what a word processor makes of hyphens and quotation marks."""
    return re.sub("[\u2010-\u2014\u2212]", "-", text).replace("“", '"').replace("”", '"')


def expand_row(row: str) -> str:
    return re.sub(r"[0-9]{1,3}", lambda gap: "." * int(gap[0]), row)
