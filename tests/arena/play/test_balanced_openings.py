import shutil

import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.balanced_openings import judges_for
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.records.game_files import GameFile
from plybreed.reports.histories import Follower
from tests.helpers import CONNECT_FOUR, ROOT, load_game


def openings(path, game, **options):
    plybreed.match(game, "classic,nodes=1500", "random", games=60, save=path, **options)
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


def efforts(game, *players):
    strategies = (plybreed.load_player(it, game).strategy for it in players)
    return [it.limits.nodes for it in judges_for(game, *strategies)]


def test_two_judges_pick_openings_that_a_deep_search_finds_more_level():
    game, leads = load_game("gomoku"), []
    judge, random = (plybreed.load_player(it, game) for it in ("champion,nodes=30000", "random"))
    for player in ("classic,depth=6", "classic,time=1"):
        judges = judges_for(game, *[plybreed.load_player(player, game).strategy] * 2)
        matchup = Matchup(
            random.strategy, random.strategy, 60, 1, game.opening_plies, judges=judges
        )
        with open_arena(game, conditions=Conditions(recorded=True)) as arena:
            reports = [it for played in arena.stream([matchup]) for it in played.reports.values()]
        positions = [it.course(game).position.past()[game.opening_plies] for it in reports]
        assert positions[::2] == positions[1::2] and len(set(positions)) > 20
        leads.append(sum(min(abs(judge.analyse(it).score), 3) for it in positions[::2]))
    assert leads[1] < 0.7 * leads[0]


def test_the_judge_works_as_hard_as_the_games_pay_for():
    game = load_game("checkers")
    assert efforts(game, "random", "random") == []
    [quick], [usual] = (efforts(game, "random", f"classic,nodes={it}") for it in (300, 100_000))
    assert quick < usual == 1000
    assert efforts(game, *["classic,time=1"] * 2) == [1000, 50_000]
    assert efforts(game, *["classic,time=1,nodes=150"] * 2) == [quick]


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
