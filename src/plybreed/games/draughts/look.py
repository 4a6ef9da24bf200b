"""How draughts is drawn."""

from plybreed.games.draughts import layout
from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import word
from plybreed.games.looks.things import Cell, Label, Piece

CORNER = 0.37  # from a square's centre to its number


def draughts_look(size: int, frame: Frame) -> FittedLook:
    numbers = {layout.square_of(size, it): it for it in layout.numbers(size)}

    def cell(x: int, y: int) -> Cell:
        if (x, y) not in numbers:
            return Cell(x, y, name="", colour="cream")
        bit = layout.bit_of(size, numbers[x, y])
        first, second, king = (word(it).bit(bit) for it in range(layout.PIECES, layout.KINGS + 1))
        return Cell(
            x, y, name=str(numbers[x, y]), colour="dark-wood", holds=first + 2 * second + 2 * king
        )

    def label(x: int, y: int) -> Label:
        at, turned = (x - CORNER, y + CORNER + 0.03), (x + CORNER, y - CORNER - 0.03)
        return Label(numbers[x, y], at, turned=turned, size=0.17, colour="black")

    king = Piece(figure="crowned")
    look = Look(
        [cell(x, y) for y in range(size) for x in range(size)],
        [label(x, y) for x, y in numbers],
        goal="Leave the other side without a move. You must capture when you can.",
        sides={name: name.lower() for name in frame.side_names},
        pieces={"a": "", "b": "", "A": king, "B": king},
        bottom=frame.side_names.index("White"),
        won="the other side has no move left",
    )
    return FittedLook(look, frame._replace(width=size, height=size, symbols="abAB"))
