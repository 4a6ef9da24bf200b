"""How chess is drawn."""

from plybreed.games.chess import layout
from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import total, word
from plybreed.games.looks.things import CHESS_FIGURES, Grid, Piece

SYMBOLS = "PpNnBbRrQqKk"


def chess_look(frame: Frame) -> FittedLook:
    def piece_on(x: int, y: int) -> object:
        kinds = enumerate(range(layout.PAWN, layout.KING + 1))
        white = total((2 * at + 1) * word(kind).bit(8 * y + x) for at, kind in kinds)
        return white + word(layout.COLOUR + layout.BLACK).bit(8 * y + x)

    look = Look(
        Grid(chequered=True),
        goal="Checkmate the other side's king.",
        sides=dict(zip(frame.side_names, ("white", "black"), strict=True)),
        pieces={it: Piece(figure=CHESS_FIGURES[at // 2]) for at, it in enumerate(SYMBOLS)},
        bottom=layout.WHITE,
        won="checkmate",
    )
    return FittedLook(look, frame._replace(width=8, height=8, symbols=SYMBOLS, holding=piece_on))
