"""What every game must do. `check-game` runs the same suite on a user's."""

from random import Random
from xml.etree import ElementTree

import pytest

import plybreed
from plybreed.games.catalogue import GAMES
from plybreed.games.conformance import playthroughs
from plybreed.games.perft import perft
from plybreed.games.rules import position_key
from tests.helpers import BLUFF, EXAMPLES, load_game, random_line

VARIANTS = ["gomoku,size=8,exact=true", "mnk,m=1,n=1,k=1", "mnk,m=20,n=2,k=3", "mnk,m=2,n=20,k=5"]


@pytest.fixture(
    params=[*GAMES, *VARIANTS, *EXAMPLES, BLUFF], scope="module", ids=lambda it: it.split("/")[-1]
)
def game(request):
    return load_game(request.param)


@pytest.fixture(scope="module")
def line(game):
    return random_line(game, Random(1))


def test_its_name_reads_back(game):
    assert plybreed.load_game(str(game)) == game


def test_random_games_conform_and_repeat(game):
    played = list(playthroughs(game, 3))
    assert played[:1] == list(playthroughs(game, 1))
    assert all(each.moves and each.winner in (0, 1, None) for each in played)


def test_a_finished_game_has_a_reason_and_no_moves(line):
    assert line[-1].outcome.reason
    assert line[-1].legal_moves() == []


def test_perft_counts_what_the_api_lists(line):
    position = line[len(line) // 4]
    replies = sum(len(position.play(move).legal_moves()) for move in position.legal_moves())
    assert perft(position, 2).nodes == replies


def test_different_positions_have_different_keys(game, line):
    states = {
        tuple(position.play(move).state()[: game.rules.identity_words].tolist())
        for position in line[:30:3]
        for move in position.legal_moves()
    }
    assert len({position_key(game.rules, state) & 2**40 - 1 for state in states}) == len(states)


def test_a_position_draws_each_piece(line):
    drawing = ElementTree.fromstring(line[-1]._repr_svg_())
    shapes = drawing.findall("{*}circle") + drawing.findall("{*}rect[@rx]")
    assert len(shapes) == len(line[-1].board().pieces) > 0


def test_openings_vary(game):
    player = plybreed.load_player("classic,depth=1,selective=false", game)
    result = plybreed.match(game, player, player, games=40)
    assert result.distinct_pairs >= min(15, game.max_moves)


def test_its_search_beats_random_play(game):
    a, b = (plybreed.load_player(name, game) for name in ("classic,depth=3", "random"))
    result = plybreed.match(game, a, b, games=20, openings="none")
    assert result.score >= (0.8 if game.max_moves > 1 else 0.5)
