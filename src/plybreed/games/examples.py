"""The games that are written as a user's would be, and ship with the kit."""

from pathlib import Path

EXAMPLES = {
    "connect-four": "Four in a row, with discs that drop",
    "othello": "Discs flip the lines that they close",
    "breakthrough": "A race of pawns",
    "hex": "Join two edges of a board of hexagons",
    "kalah": "A mancala game",
    "morris": "Nine men's morris: three in a line take a man",
    "quoridor": "A race of two pawns, with walls to put in the way",
    "pig": "A dice game: roll again, or hold",
    "einstein": "EinStein würfelt nicht: a race in which a die picks the piece",
    "backgammon": "With gammons and backgammons, and no cube",
    "hearts": "A card game for four, who try to take no hearts",
    "goofspiel": "All bid at once for each prize, with cards of their own",
    "kuhn-poker": "Three cards and one bet: the smallest game of bluff",
    "leduc-poker": "Six cards, and two rounds of betting",
    "liars-dice": "Bid on dice that you cannot see, or call the last bid a lie",
    "no-thanks": "A card game for three, written as a plain class",
    "2048": "A puzzle for one: slide the tiles, and merge equal pairs",
}
FOLDER = Path(__file__).parents[1] / "examples"
TEMPLATE = FOLDER / "template.py"


def example_file(name: str) -> Path:
    return FOLDER / f"{name.replace('-', '_')}.py"
