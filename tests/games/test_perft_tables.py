"""Published perft counts. PERFT_LIMIT raises the largest count that is checked."""

import os

import pytest

from plybreed.games.perft import perft
from tests.helpers import load_game, shared_data

LIMIT = float(os.environ.get("PERFT_LIMIT", "2e6"))


@pytest.mark.parametrize(
    ("name", "depth", "nodes"),
    [("chess", 5, 4_865_609), ("draughts", 8, 6_483_961), ("checkers", 9, 3_963_680)],
)
def test_the_start(name, depth, nodes):
    assert perft(load_game(name).position(), depth).nodes == nodes


@pytest.mark.parametrize("table", ["chess-perft.epd", "draughts-perft.txt", "checkers-perft.txt"])
def test_the_shared_tables(table):
    game, checked = load_game(table.partition("-")[0]), 0
    for line in shared_data(table).read_text().splitlines():
        fen, *entries = line.split(";")
        for entry in entries if not line.startswith("#") else ():
            depth, nodes = map(int, entry.lstrip("D").split())
            if nodes <= LIMIT:
                assert perft(game.position(fen), depth).nodes == nodes, (fen, depth)
                checked += 1
    assert checked > 20
