"""What every game must do."""

from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

import plybreed
from plybreed.games.catalogue import GAMES
from plybreed.games.perft import perft
from tests.helpers import random_line

VARIANTS = ["gomoku,size=20,exact=true", "gomoku,size=8", "mnk,m=1,n=1,k=1", "mnk,m=20,n=2,k=3"]


@pytest.fixture(params=[*GAMES, *VARIANTS], scope="module")
def game(request):
    return plybreed.load_game(request.param)


@pytest.fixture(scope="module")
def lines(game):
    return [random_line(game, Random(seed)) for seed in range(3)]


def test_its_name_reads_back(game):
    assert plybreed.load_game(str(game)) == game


def test_games_end_within_the_stated_bounds(game, lines):
    for *ongoing, last in lines:
        assert len(ongoing) <= game.max_plies
        assert last.outcome.winner in (0, 1, None)
        assert last.outcome.reason
        for position in ongoing:
            moves = position.legal_moves()
            assert position.outcome is None
            assert 0 < len(set(moves)) == len(moves) <= game.max_moves


def test_positions_read_back(game, lines):
    for position in lines[0][::-3]:
        copy = game.position(str(position))
        assert np.array_equal(copy.state(), position.state())


def test_moves_read_back_and_leave_the_position_alone(lines):
    for position in lines[1][::7]:
        before = str(position)
        for move in position.legal_moves():
            assert position.spell(move.upper()) == move
            assert position.play(move) != position
        assert str(position) == before


def test_perft_counts_what_the_api_lists(lines):
    position = lines[2][len(lines[2]) // 2]
    replies = sum(len(position.play(move).legal_moves()) for move in position.legal_moves())
    assert perft(position, 2).nodes == replies


def test_opening_moves_are_legal(game, lines):
    moves = np.zeros(game.max_moves, np.int64)
    for position in lines[0]:
        count = game.opening_moves(position.state(), moves)
        assert set(moves[:count]) <= set(position.move_codes())


def test_a_position_draws_each_piece(lines):
    position = lines[0][-1]
    drawing = ElementTree.fromstring(position._repr_svg_())
    assert len(drawing.findall("{*}circle")) == len(position.board().pieces) > 0


def test_it_plays_in_the_arena(game):
    player = plybreed.load_player("random", game)
    result = plybreed.match(game, player, player, games=400)
    assert result.wins + result.draws + result.losses == 400
    assert 0.4 < result.score < 0.6
