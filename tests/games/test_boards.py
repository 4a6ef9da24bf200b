"""Hexagons, counts and pictures: as text to read back, in the terminal, and as SVG."""

import io
import math
from itertools import combinations
from xml.etree import ElementTree

import pytest
from rich.console import Console

from plybreed import InputError
from plybreed.cli.board import Marks, print_board
from plybreed.games.board import Board, Piece
from tests.helpers import load_game, play_moves

SQUARES = [(x, y) for x in range(3) for y in range(3)]
LETTERED = Board(
    3,
    3,
    {at: Piece(0, it, it, light=False) for at, it in zip(SQUARES, "JKLMNOPQR", strict=True)},
    hexagonal=True,
)
TOUCHING = {
    (a, b)
    for a, b in combinations(SQUARES, 2)
    if (b[0] - a[0], b[1] - a[1]) in [(0, 1), (1, 0), (1, -1)]
}


def printed(board):
    print_board(Console(file=(file := io.StringIO())), board, Marks())
    return file.getvalue().splitlines()


def touching(centres):
    pairs = combinations(SQUARES, 2)
    return {
        (a, b) for a, b in pairs if math.isclose(math.dist(centres[a], centres[b]), 1, abs_tol=0.01)
    }


def test_hexagons_touch_as_the_kit_says():
    discs = ElementTree.fromstring(LETTERED.svg()).findall("{*}circle")
    drawn = [(float(it.get("cx")), float(it.get("cy"))) for it in discs]
    assert touching(dict(zip(SQUARES, drawn, strict=True))) == TOUCHING
    typed = {
        at: (line.index(piece.symbol) / 4, row * 0.866)
        for row, line in enumerate(printed(LETTERED))
        for at, piece in LETTERED.pieces.items()
        if piece.symbol in line
    }
    assert touching(typed) == TOUCHING


def test_counts_are_drawn_in_columns():
    board = Board(2, 2, {}, counts={(0, 0): 120, (1, 0): 0, (0, 1): 4, (1, 1): -1})
    assert printed(board) == [
        "       a    b",
        "  2    4   -1  2",
        "  1  120    0  1",
        "       a    b",
    ]
    texts = [it.text for it in ElementTree.fromstring(board.svg()).findall("{*}text")]
    assert texts[-4:] == ["120", "0", "4", "-1"]


@pytest.mark.parametrize(
    "text",
    [
        "0,4,4,4,4,4,4,0/0,4,4,0,5,5,5,1 S",
        "0, 4, 4, 4, 4, 4, 4, 0 / 0, 4, 4, 0, 5, 5, 5, 1  S",
        " 0 4 4 4 4 4 4 0\r\n 0 4 4 0 5 5 5 1\r\nS\r\n",
    ],
)
def test_counts_are_read_as_people_type_them(text):
    game = load_game("kalah")
    assert game.position(text) == game.position().play("d1")
    for wrong in (text.replace("5", "x"), text.replace("1", "1,1"), text.replace("5", "9" * 19)):
        with pytest.raises(InputError, match="The start is '0,4"):
            game.position(wrong)


def test_a_picture_stands_for_the_board_and_stays_text():
    assert "rolled 4" in printed(play_moves(load_game("pig").position(), "roll 4").board())[1]
    board = Board(1, 1, {}, picture="<b> & [red]\n  x")
    assert printed(board) == ["  <b> & [red]", "    x"]
    texts = ElementTree.fromstring(board.svg()).findall("{*}text")
    assert [it.text for it in texts] == ["<b> & [red]", "  x"]
