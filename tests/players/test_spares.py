"""An analysis reuses the last one's memory, and must not be able to tell."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

import plybreed
from plybreed.players import spares


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tictactoe", "mcts,nodes=60"),
        ("gomoku,size=10", "reference"),
        ("checkers", "classic,depth=4"),
        ("chess", "champion,nodes=300"),
        ("pig", "mcts,nodes=60"),
        ("schnapsen", "classic,nodes=300"),
        ("schnapsen", "champion,nodes=60"),
    ],
)
def test_an_analysis_is_the_same_whatever_came_before_it(name, text, monkeypatch):
    monkeypatch.setattr(spares, "QUICK_SECONDS", float("inf"))
    game, random = plybreed.load_game(name), Random(1)
    positions = [game.position().rolled(0)]
    while len(positions) < 5:
        positions.append(positions[-1].play(random.choice(positions[-1].legal_moves())).rolled(1))
    used = plybreed.load_player(text, game)

    def analyse(position, player=used):
        return replace(player.analyse(position), seconds=0)

    expected = [analyse(it, plybreed.load_player(text, game)) for it in positions]
    assert list(map(analyse, positions + positions[::-1])) == expected + expected[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(analyse, positions)) == expected


def test_a_players_memory_goes_with_it():
    player = plybreed.load_player("classic,depth=1", "tictactoe")
    player.analyse(position := player.game.position().play("b2"))
    last = weakref.ref(position)
    del player, position
    gc.collect()
    assert last() is None
