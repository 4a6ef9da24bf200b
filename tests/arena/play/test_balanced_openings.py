import shutil

import pytest

import plybreed
from plybreed.records.game_files import GameFile
from plybreed.reports.histories import Follower
from tests.helpers import CONNECT_FOUR, ROOT, load_game


def openings(path, game, player="random", **options):
    plybreed.match(game, player, player, games=60, save=path, **options)
    turns = ([at for at in it.positions() if at.mover >= 0] for it in GameFile(path, game))
    return [it[game.opening_plies] for it in turns]


@pytest.mark.parametrize(
    ("name", "judge"), [("gomoku", "champion,nodes=5000"), (CONNECT_FOUR, "mcts,nodes=3000")]
)
def test_a_longer_search_finds_them_far_more_level_than_random_ones(tmp_path, name, judge):
    game, leads = load_game(name), {}
    judge = plybreed.load_player(judge, game)
    for kind in ("balanced", "random"):
        positions = openings(tmp_path / f"{kind}.pgn", game, openings=kind)
        assert positions[::2] == positions[1::2] and len(set(positions)) > 20
        leads[kind] = sum(min(abs(judge.analyse(it).score), 3) for it in positions[::2])
    assert leads["balanced"] < 0.7 * leads["random"]


def test_players_with_a_clock_get_openings_that_a_deep_search_finds_more_level(tmp_path):
    game, leads = load_game("gomoku"), []
    judge = plybreed.load_player("champion,nodes=30000", game)
    for index, player in enumerate(["classic,depth=1", "classic,depth=1,time=1"]):
        positions = openings(tmp_path / f"{index}.pgn", game, player)
        assert positions[::2] == positions[1::2] and len(set(positions)) > 20
        leads.append(sum(min(abs(judge.analyse(it).score), 3) for it in positions[::2]))
    assert leads[1] < 0.7 * leads[0]


@pytest.mark.parametrize("name", ["checkers", "kalah"])
def test_they_are_the_default_and_the_same_for_any_workers(tmp_path, name):
    game = load_game(name)
    usual = openings(tmp_path / "a.pgn", game, workers=1)
    assert usual == openings(tmp_path / "b.pgn", game, workers=3, openings="balanced")
    assert usual != openings(tmp_path / "c.pgn", game, openings="random")


def test_a_tournament_that_began_with_random_openings_keeps_them(cli, tmp_path, caplog):
    command = "tournament", "checkers", "classic,depth=1", "material,depth=1", "random", "--games=6"
    whole = cli(*command, "--openings=random", "--out=t", "--json").json
    games = tmp_path / "t/games.jsonl"
    recorded = games.read_text()
    games.write_text("".join(recorded.splitlines(keepends=True)[:4]))
    resumed = cli(*command, "--out=t", "--json")
    assert resumed.json["standings"] == whole["standings"] and games.read_text() == recorded
    assert "began with random openings" in caplog.text


def test_a_stored_run_keeps_its_retest_s_openings(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/run", tmp_path / "old")
    plybreed.train("tictactoe", out=tmp_path / "new", generations=1)
    recipes = (Follower(tmp_path / it).history().recipe for it in ("old", "new"))
    assert [it.measure.balanced for it in recipes] == [False, True]
