"""The names for giving a game its look. They are public: see docs/guides/looks.md."""

from plybreed.games.looks.look import Look
from plybreed.games.looks.readings import Reading, board, extra, mover, pick, rolled, total, when
from plybreed.games.looks.things import (
    Cards,
    Cell,
    Dice,
    Edge,
    Grid,
    Label,
    Line,
    Note,
    Piece,
    Pile,
    Place,
)

__all__ = [
    "Cards",
    "Cell",
    "Dice",
    "Edge",
    "Grid",
    "Label",
    "Line",
    "Look",
    "Note",
    "Piece",
    "Pile",
    "Place",
    "Reading",
    "board",
    "extra",
    "mover",
    "pick",
    "rolled",
    "total",
    "when",
]
