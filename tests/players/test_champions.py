import tomllib
from random import Random

import pytest

import plybreed
from plybreed.players.built_in import CHAMPIONS
from plybreed.search.levels import LEVELS
from plybreed.training.recipe_files import SHIPPED, read_recipe_table
from tests.helpers import OTHELLO, load_game, play_moves, random_line

RECORD = tomllib.loads((CHAMPIONS / "record.toml").read_text())


def score(game, a, b, games):
    return plybreed.match(
        game, *(plybreed.load_player(it, game) for it in (a, b)), games=games
    ).score


def test_each_champion_is_the_recorded_one_and_all_are_small():
    files = list(CHAMPIONS.glob("*.safetensors"))
    assert {it.stem for it in files} == set(RECORD) and sum(
        it.stat().st_size for it in files
    ) < 15e6
    for name, entry in RECORD.items():
        assert plybreed.load_player("champion", load_game(name)).brain.identity() == entry["id"]
        recipe = read_recipe_table(SHIPPED[name])
        assert entry.get("scale", 1) == recipe["learning"].get("scale", 1)


@pytest.mark.parametrize("game", ["gomoku", "gomoku,size=20", "checkers", "draughts", "chess"])
def test_the_champion_beats_classic(game):
    assert score(load_game(game), "champion,nodes=300", "classic,nodes=300", 100) > 0.55


def test_tic_tac_toe_s_champion_needs_little_search():
    game = load_game("tictactoe")
    players = (plybreed.load_player(it, game) for it in ("champion,depth=2", "classic,depth=9"))
    assert plybreed.match(game, *players, games=100, openings="none").losses == 0


def test_a_game_without_a_champion_says_so(cli):
    assert "champion does not play mnk" in cli("analyse", "mnk", "champion").refusal


@pytest.mark.parametrize("game", ["gomoku", "checkers", "chess", OTHELLO])
def test_levels_rise(game):
    game = load_game(game)
    assert score(game, "classic,level=1", "random", 40) > 0.6
    assert score(game, "classic,level=4", "classic,level=1", 40) > 0.7


def test_a_weak_level_plays_the_best_of_what_it_sees():
    game = load_game("chess")
    position = play_moves(game.position(), "e4 e5 Nf3 Qh4")
    takes = [
        sum(player.analyse(position, seed=seed).best == "f3h4" for seed in range(100))
        for player in (plybreed.load_player(f"classic,level={it}", game) for it in (1, 4, 9))
    ]
    assert 20 < takes[0] < takes[1] < takes[2] == 100


def test_level_one_always_has_a_legal_move_and_repeats_with_its_seed():
    for game in map(load_game, ("tictactoe", "draughts", "chess")):
        player = plybreed.load_player("classic,level=1", game)
        for position in random_line(game, Random(3))[:-1][-25:]:
            first, second = (player.analyse(position, seed=5).best for _ in range(2))
            assert first == second and first in position.legal_moves()


def test_only_the_top_level_gives_way_to_another_limit():
    def nodes(text):
        return plybreed.load_player(text, load_game("chess")).strategy.limits.nodes

    assert nodes("champion") == nodes("classic,level=10") == LEVELS[-1].nodes
    assert nodes("champion,level=10,nodes=999999") == 999_999
    assert nodes("classic,level=9,nodes=999999") == LEVELS[-2].nodes
