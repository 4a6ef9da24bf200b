"""The games that are written with the kit, and ship with it."""

from pathlib import Path

EXAMPLES = {
    "connect-four": "Four in a row, with discs that drop",
    "othello": "Discs flip the lines that they close, 8x8",
    "breakthrough": "A race of pawns, 8x8",
    "hex": "Join two edges of a 9x9 board of hexagons",
    "kalah": "A mancala game, with six pits a side",
    "pig": "A dice game: roll again, or hold",
    "einstein": "EinStein würfelt nicht: a race in which a die picks the piece",
    "backgammon": "With gammons and backgammons, and no cube",
    "2048": "A puzzle for one: slide the tiles, and merge equal pairs",
}
FOLDER = Path(__file__).parents[1] / "examples"
TEMPLATE = FOLDER / "template.py"


def example_file(name: str) -> Path:
    return FOLDER / f"{name.replace('-', '_')}.py"
