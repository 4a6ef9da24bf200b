"""How a game of stones in a row is drawn: a small one as noughts and crosses, others as go is."""

from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import word
from plybreed.games.looks.things import Grid, Line, Piece
from plybreed.games.mnk.geometry import Geometry, stones_index

LARGEST_WITH_CROSSES = 5


def mnk_look(geometry: Geometry, frame: Frame) -> FittedLook:
    width, height, goal = geometry.width, geometry.height, geometry.goal

    def stone_on(x: int, y: int) -> object:
        index, bit = divmod(y * width + x, 64)
        first, second = (word(stones_index(side, index)).bit(bit) for side in (0, 1))
        return first + 2 * second

    has_crosses = max(width, height) <= LARGEST_WITH_CROSSES
    columns = [Line((x, 0), (x, height - 1), width=0.04) for x in range(width)]
    rows = [Line((0, y), (width - 1, y), width=0.04) for y in range(height)]
    look = Look(
        [Grid()] if has_crosses else [Grid(shape="circle", colour=""), *columns, *rows],
        goal=f"Make a row of {'exactly ' * geometry.exact}{goal}, straight or diagonal.",
        sides=frame.side_names,
        pieces={"X": Piece(figure="cross"), "O": Piece(figure="ring")} if has_crosses else {},
        background=None if has_crosses else "wood",
        won=f"{goal} in a row",
        drawn="the board is full",
    )
    board = frame._replace(width=width, height=height, symbols="XO", holding=stone_on)
    return FittedLook(look, board)
